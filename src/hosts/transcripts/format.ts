import type { ReviewPlace, Turn } from "../../store/private/evidence.js";
import type { HeldTurns } from "./held-turns.js";
import type { JsonObject } from "./record-splitter.js";

/** A turn as its transcript has it: not yet cleaned, redacted or numbered. */
export interface RawTurn {
  role: Turn["role"];
  text: string;
  id?: string | undefined;
  /** Set when the host never gives this id to other words, so that a known id needs no second look. */
  idIsFinal?: boolean;
  session?: string | undefined;
  name?: string | undefined;
  timestamp?: unknown;
  review?: ReviewPlace;
  /** Set when the turn was held back, and so is not from the record just read. */
  line?: number;
  /** The user took it back. */
  isUndone?: boolean;
  /** The same words at the same time in another session are this very turn, which a fork has copied. */
  mayBeCopy?: boolean;
  /** The session that this one was forked from, where the host names it. */
  forkOf?: string | undefined;
}

/** A turn, or why something was left out. The reason is shown to the user and quotes nothing of the transcript. */
export type Reading = RawTurn | { skipped: string; line?: number };

export const FROM_SUBAGENT: Reading = { skipped: "from a subagent, whose user is another model" };
export const UNKNOWN_TYPE: Reading = { skipped: "of an unknown type" };

/** Reads one transcript, and may keep state from record to record. */
export interface RecordReader {
  /** What the record adds: nothing for a host's bookkeeping or injected context. */
  read(record: JsonObject, line: number): Reading[];
  /** What is held back, for a log whose later records rewrite earlier ones. */
  readonly held?: HeldTurns;
}

export interface TranscriptFormat {
  name: string;
  /** The first record that any format recognises decides the format of the whole transcript. */
  recognises(record: JsonObject): boolean;
  /** `file` is undefined for standard input. */
  createReader(file: string | undefined): RecordReader;
}

/** A history in Markdown, which is read whole. */
export interface HistoryFormat {
  name: string;
  /** How every file of this format begins. */
  opening: RegExp;
  /** Each reading names its line. `file` is undefined for standard input. */
  read(lines: string[], file: string | undefined): Iterable<Reading>;
}

/** All that can be read, in the order of detection. */
export interface Formats {
  records: readonly TranscriptFormat[];
  histories: readonly HistoryFormat[];
}
