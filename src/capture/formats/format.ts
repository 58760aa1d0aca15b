import type { Turn } from "../../store/turn.js";
import type { JsonObject } from "../record-splitter.js";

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
}

/** A turn, or why something was left out. The reason is shown to the user and quotes nothing of the transcript. */
export type Reading = RawTurn | { skipped: string };

/** Reads one transcript, and may keep state from record to record. */
export interface RecordReader {
  /** What the record adds: nothing for a host's bookkeeping or injected context. */
  read(record: JsonObject): Reading[];
  /** What was held back to the end, for a log whose later records rewrite earlier ones. */
  finish?(): Reading[];
}

export interface TranscriptFormat {
  name: string;
  /** The first record that any format recognises decides the format of the whole transcript. */
  recognises(record: JsonObject): boolean;
  createReader(): RecordReader;
}
