import { redact } from "../../safety/redact.js";
import { readInside } from "../../store/cite/read-project.js";
import type { Root } from "../../store/root.js";
import { detectFormat } from "../../text/encoding.js";
import { shorten } from "../../text/lines.js";
import type { ActiveGuard } from "./guards.js";
import { addedLines, guardsText, isAllowed } from "./lines.js";
import { findBreach } from "./patterns.js";
import { holdsAll } from "./required-text.js";

export interface FileVersions {
  /** Relative to the project. */
  path: string;
  /** The earlier versions. With none, every line is an added one. */
  before?: Array<Buffer | undefined>;
  after: Buffer | undefined;
}

export interface LineBreach {
  by: ActiveGuard;
  path: string;
  line: number;
  column: number;
  text: string;
}

/** The added lines of a file that break `text` guards. */
export function scanFile(
  root: Root,
  guards: readonly ActiveGuard[],
  { path, before = [], after }: FileVersions,
): LineBreach[] {
  const applying = guards.filter((by) => guardsText(by, root, path));
  const text = applying.length > 0 ? toText(after) : "";
  const lowerCase = text.toLowerCase();
  const suspected = text === "" ? [] : applying.filter(({ needs }) => holdsAll(lowerCase, needs.text));
  if (suspected.length === 0) return [];
  return addedLines(before.map(toText).join("\n"), text).flatMap((added) => {
    const lowerLine = added.text.toLowerCase();
    return suspected
      .filter(({ needs }) => holdsAll(lowerLine, needs.text))
      .flatMap((by) => {
        const offset = findBreach(by.guard, "text", added.text);
        return offset === undefined || isAllowed(by.id, added)
          ? []
          : { by, path, line: added.line, column: offset + 1, text: added.text };
      });
  });
}

/** Empty for a binary file. In a legacy encoding the ASCII still reads right, which is what most patterns look for. */
function toText(bytes: Buffer = Buffer.alloc(0)): string {
  const text = new TextDecoder(detectFormat(bytes).encoding).decode(bytes);
  return text.includes("\0") ? "" : text;
}

/** Every line of the working tree, one file at a time. */
export function scanProject(root: Root, guards: readonly ActiveGuard[], files: readonly string[]): LineBreach[] {
  return files.flatMap((path) =>
    guards.some((by) => guardsText(by, root, path))
      ? scanFile(root, guards, { path, after: readInside(root.project, path) })
      : [],
  );
}

/** A line for a report that others will read. */
export function toExcerpt({ text }: LineBreach): string {
  return shorten(redact(text.slice(0, 2000)).text, 200);
}
