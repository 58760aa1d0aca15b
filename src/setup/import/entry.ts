import type { Draft } from "../../store/draft.js";
import type { Mark } from "../../store/import-marks.js";
import type { Layer } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Headline } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import type { Lines, Piece, SourceFile } from "./piece.js";

/** A piece that has passed the gates which look at it alone. */
export interface Entry {
  piece: Piece;
  draft: Draft;
  file: SourceFile;
  /** The file and the lines. */
  source: string;
  mark: Mark;
  /** Its host gave it to every session. */
  wasAlwaysLoaded: boolean;
  /** Why it may be imported only as a draft. */
  hazard: string | undefined;
}

/** A memory that this run writes. */
export interface Newcomer {
  id: string;
  entry: Entry;
  /** Its duplicates. */
  copies: Entry[];
  layer: Layer;
  /** The import of the same section before it changed. */
  earlier?: Memory | undefined;
  supersedes: string[];
  differsFrom: string[];
}

export function nameLines(file: string, lines: Lines | undefined): string {
  if (lines === undefined) return file;
  return `${file}:${lines[0] === lines[1] ? lines[0] : lines.join("-")}`;
}

/** The text without what an editor or a formatter changes: spacing, bullets, bold marks and a closing full stop. */
export function flatten(text: string): string {
  return oneLine(text.normalize("NFC").replace(/^[ \t]*[-*+] |\*\*/gm, "")).replace(/[.。]$/, "");
}

/** All that a memory says, once: a body may or may not repeat the summary. */
export function wholeText({ summary, body }: Omit<Headline, "title">): string {
  const [lead, rest] = [flatten(summary), flatten(body)];
  return rest.includes(lead.replace(/…$/, "")) ? rest : `${lead} ${rest}`.trim();
}

/** The layer outside Ring 0. The hand-off takes a few items only, so its pieces are kept whole in sessions. */
export function homeLayer({ destination, paths = [], appliesTo = "all" }: Piece): Layer {
  if (destination === "always") return paths.length > 0 ? "learnings" : appliesTo === "all" ? "core" : "platform";
  return destination === "handoff" ? "sessions" : destination;
}
