import { coversAny } from "../../read/load/triggers.js";
import { MEMORIES } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { toLf } from "../../text/encoding.js";
import { groupBy } from "../../text/list.js";
import type { ActiveGuard } from "./guards.js";

/** A line that a change adds. */
export interface AddedLine {
  text: string;
  line: number;
  /** The line before it, where that is known. It may hold an exemption. */
  above?: string | undefined;
}

/** A memory's own file holds its guard's pattern and examples. */
export function guardsText({ guard, paths }: ActiveGuard, root: Root, file: string): boolean {
  const isMemory = file.startsWith(`${projectPath(root, MEMORIES)}/`);
  return guard.text !== undefined && !isMemory && (paths.length === 0 || coversAny(paths, [file]));
}

export function isAllowed(id: string, { text, above = "" }: AddedLine): boolean {
  const named = [text, above].flatMap((line) => [
    ...line.matchAll(/memrepo-allow:? +([\p{L}\p{M}\p{N}_.-]*[\p{L}\p{M}\p{N}])/gu),
  ]);
  return named.some(([, name = ""]) => name.normalize("NFC") === id);
}

/** The lines that the earlier text does not have. One that only moved, or changed its indent, is not added. */
export function addedLines(before: string, after: string): AddedLine[] {
  const left = groupBy(toLf(before).split("\n"), (line) => line.trim());
  const lines = toLf(after).split("\n");
  return lines.flatMap((text, index) =>
    left.get(text.trim())?.pop() === undefined ? { text, above: lines[index - 1], line: index + 1 } : [],
  );
}

const ESCAPE_OR_CLASS =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]/gs;
const INNERMOST_GROUP = /\([^()]*\)/g;
const OPTIONAL = /.\+*(?:[?*]|\{[\d,]*\})+/gsu;

/**
 * Pieces of text, in lower case, that every match of a pattern holds. Compiling a pattern takes longer than a tool
 * hook may, so only those whose pieces are present are compiled.
 */
export function requiredText(pattern: string): string[] {
  // What follows a group of flags alone repeats the character before it.
  let flat = pattern
    .replace(ESCAPE_OR_CLASS, (found) => (found === "\\Q\\E" ? "" : " "))
    .replace(/\(\?[-a-zA-Z]*\)/g, "");
  while (flat.search(INNERMOST_GROUP) !== -1) flat = flat.replace(INNERMOST_GROUP, " ");
  if (flat.includes("|")) return [];
  const required = flat.replace(OPTIONAL, " ").toLowerCase();
  return required.match(/[^\s^$.+?*"'…]+/gu) ?? [];
}

export function holdsAll(lowerCaseText: string, pieces: readonly string[]): boolean {
  return pieces.every((piece) => lowerCaseText.includes(piece));
}
