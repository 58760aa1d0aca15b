import {
  appendTurns,
  contentOf,
  evidenceFile,
  markOf,
  type PrunedTurns,
  parsePruned,
  prunedPath,
  readTurns,
  type Turn,
} from "../../store/private/evidence.js";
import { privateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { readIfPresent } from "../../text/paths.js";
import { FingerprintMap } from "./fingerprints.js";

/** One session's evidence during a capture: which turns it holds, so that only new ones are added. */
export class SessionLog {
  /** The turns of this session met in the transcript so far. It numbers those without an id. */
  position = 0;
  added = 0;
  /** The turns that were left out because `prune` had removed them. */
  pruned = 0;
  #removed: PrunedTurns = new Map();
  #removedBytes = 0;
  #known = new FingerprintMap();
  #offset = 0;

  constructor(
    readonly root: Root,
    readonly session: string,
    readonly restores: boolean,
  ) {
    this.catchUp();
  }

  /** Takes in what other processes have appended or pruned. */
  catchUp(): void {
    const record = readIfPresent(privateFile(this.root, prunedPath(this.session)));
    if (record && record.length !== this.#removedBytes) {
      [this.#removed, this.#removedBytes] = [parsePruned(record), record.length];
      [this.#known, this.#offset] = [new FingerprintMap(), 0];
    }
    const turns = readTurns(evidenceFile(this.root, this.session), this.#offset);
    for (const turn of turns) this.#known.set(turn.id, contentOf(turn));
    this.#offset = turns.offset;
  }

  has(id: string): boolean {
    return this.#known.has(id);
  }

  /** Whether `prune` removed the turn of this id, which then stays out, and is counted. */
  leavesOut(id: string): boolean {
    const isLeftOut = !this.restores && this.#removed.has(id);
    if (isLeftOut) this.pruned++;
    return isLeftOut;
  }

  /** The turn as it is to be stored, or undefined if it is there already. Other words under a taken id get their own. */
  admit(turn: Turn): Turn | undefined {
    const content = contentOf(turn);
    if (this.#known.holds(turn.id, content)) return undefined;
    const removed = this.#removed.get(turn.id);
    const isTaken = this.has(turn.id) || (removed !== undefined && removed !== markOf(turn));
    const id = isTaken ? `${turn.id}~${shortHash(content, 8)}` : turn.id;
    if (this.has(id) || this.leavesOut(id)) return undefined;
    this.#known.set(id, content);
    this.added++;
    return { ...turn, id };
  }

  append(turns: readonly Turn[]): void {
    if (turns.length > 0) this.#offset = appendTurns(this.root, this.session, turns);
  }
}
