import type { Root } from "../root.js";
import { folderTree } from "../tree.js";
import { type Plan, Stage } from "../write/plan.js";
import { parseStored, recordPath } from "./places.js";

export const CURSORS_FILE = recordPath("cursors.json");

/** One note's share of a session. */
export interface NotePart {
  number: number;
  /** The byte of the evidence at which it starts. */
  from: number;
  id: string;
  /** What it opened with; empty when nothing was worth noting. */
  topic: string;
  /** The turn that the topic is taken from. */
  turn?: string | undefined;
  /** Its lines on files and failures. */
  facts?: string[];
  /** When its last turn was said, in Unix milliseconds. */
  ended: number;
  /** Its line in each day's note. */
  days: Record<string, string>;
}

export interface Progress {
  session: string;
  /** The size of the evidence when it was last read. */
  size: number;
  turns: number;
  /** The byte at which the last full part ends. */
  closedAt: number;
  /** How many turns had been captured by the end of each day. It dates turns that have no timestamp. */
  capturedBy: Record<string, number>;
  parts: NotePart[];
}

/** How far each reader has come in one session's evidence. */
export interface Cursor {
  /** The bytes that the rules have read. */
  rules?: number;
  /** The bytes that a model or an agent has read. */
  model?: number;
  /** What the session's notes cover. */
  notes?: Progress;
}

/**
 * One cursor for each session. If they are lost or damaged, evidence is only read again.
 * They share a file, so read them under the lock, and take one plan's changes from one instance.
 */
export class Cursors {
  readonly #stage: Stage;
  readonly #cursors: Map<string, Cursor>;
  #isChanged = false;

  constructor(root: Root) {
    this.#stage = new Stage(folderTree(root.privateDir), "private");
    const stored = parseStored(this.#stage.read(CURSORS_FILE));
    this.#cursors = new Map(Object.entries(stored).map(([session, cursor]) => [session, Object(cursor)]));
  }

  /** What the notes cover, by session. A damaged entry is left out, so that its notes are made again. */
  notes(): Map<string, Progress> {
    const isWhole = ({ size, turns, closedAt, capturedBy, parts }: Progress): boolean =>
      [size, turns, closedAt].every(Number.isInteger) &&
      Boolean(capturedBy) &&
      Array.isArray(parts) &&
      parts.every((part) => part?.days);
    return new Map(
      [...this.#cursors].flatMap(([session, { notes }]) => (notes && isWhole(notes) ? [[session, notes]] : [])),
    );
  }

  /** Where a reader's unread part starts. Evidence that has shrunk was replaced, so it is all unread. */
  offset(reader: "rules" | "model", { session, size }: { session: string; size: number }): number {
    const offset = this.#cursors.get(session)?.[reader] ?? 0;
    return Number.isInteger(offset) && offset >= 0 && offset <= size ? offset : 0;
  }

  /** Readers that are not named stay where they are. */
  set(session: string, moved: Cursor): void {
    this.#cursors.set(session, { ...this.#cursors.get(session), ...moved });
    this.#isChanged = true;
  }

  /** For a session whose evidence is removed: if it goes on, its evidence starts again at byte 0. */
  forget(session: string): void {
    if (this.#cursors.delete(session)) this.#isChanged = true;
  }

  plan(): Plan {
    if (this.#isChanged)
      this.#stage.write(CURSORS_FILE, Buffer.from(JSON.stringify(Object.fromEntries(this.#cursors))));
    return this.#stage.plan();
  }
}
