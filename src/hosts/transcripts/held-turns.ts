import { LIMITS } from "../../text/limits.js";
import type { RawTurn, Reading } from "./format.js";

const ENTRY_OVERHEAD = 200;

interface HeldMessage {
  turns: RawTurn[];
  size: number;
}

/** The latest messages of a log whose later records may rewrite or undo them. Older ones leave, so memory is bounded. */
export class HeldTurns {
  /** The line of the last record that held words. */
  lastLine = 0;
  #entries = new Map<string, HeldMessage>();
  #size = 0;

  /** The messages held, oldest first. */
  get keys(): string[] {
    return [...this.#entries.keys()];
  }

  /** Adds a message, or replaces it where it stands. Returns the turns that can be held no longer. */
  put(key: string, turns: readonly RawTurn[], line: number): RawTurn[] {
    const size = turns.reduce((sum, turn) => sum + turn.text.length + ENTRY_OVERHEAD, ENTRY_OVERHEAD);
    this.#size += size - (this.#entries.get(key)?.size ?? 0);
    this.#entries.set(key, { turns: turns.map((turn) => ({ ...turn, line })), size });
    if (turns.length > 0) this.lastLine = line;
    return this.#size > LIMITS.heldLength ? this.release(LIMITS.heldLength / 2) : [];
  }

  /** Takes back a message and all after it. */
  undoFrom(key: string | undefined): Reading[] {
    const { keys } = this;
    const start = key === undefined ? -1 : keys.indexOf(key);
    if (start === -1) return [{ skipped: "an undo whose start is unknown or too far back, so its turns stay" }];
    return keys.slice(start).flatMap((later) => this.#remove(later).map((turn) => ({ ...turn, isUndone: true })));
  }

  /** Lets the oldest messages go, until no more than `size` characters are held. */
  release(size = 0): RawTurn[] {
    return this.keys.flatMap((key) => (this.#size > size ? this.#remove(key) : []));
  }

  #remove(key: string): RawTurn[] {
    const { turns = [], size = 0 } = this.#entries.get(key) ?? {};
    this.#entries.delete(key);
    this.#size -= size;
    return turns;
  }
}
