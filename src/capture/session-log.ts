import { appendTurns, evidenceFile, readTurns } from "../store/evidence.js";
import type { Root } from "../store/root.js";
import type { Turn } from "../store/turn.js";
import { shortHash } from "../text/hash.js";
import { FingerprintMap } from "./fingerprints.js";

/** One session's evidence during a capture: which turns it holds, so that only new ones are added. */
export class SessionLog {
  /** The turns of this session met in the transcript so far. It numbers those without an id. */
  position = 0;
  added = 0;
  #known = new FingerprintMap();
  #offset = 0;

  constructor(
    readonly root: Root,
    readonly session: string,
  ) {
    this.catchUp();
  }

  /** Takes in what other processes have appended. */
  catchUp(): void {
    const turns = readTurns(evidenceFile(this.root, this.session), this.#offset);
    for (const turn of turns) this.#known.set(turn.id, contentOf(turn));
    this.#offset = turns.offset;
  }

  has(id: string): boolean {
    return this.#known.has(id);
  }

  /** The turn as it is to be stored, or undefined if it is there already. Other words under a taken id get their own. */
  admit(turn: Turn): Turn | undefined {
    const content = contentOf(turn);
    if (this.#known.holds(turn.id, content)) return undefined;
    const id = this.has(turn.id) ? `${turn.id}~${shortHash(content, 8)}` : turn.id;
    if (this.has(id)) return undefined;
    this.#known.set(id, content);
    this.added++;
    return { ...turn, id };
  }

  append(turns: readonly Turn[]): void {
    if (turns.length > 0) this.#offset = appendTurns(this.root, this.session, turns);
  }
}

function contentOf({ role, text }: Turn): string {
  return `${role}:${text}`;
}
