import type { RawTurn } from "../../hosts/transcripts/format.js";
import {
  appendTurns,
  contentOf,
  evidenceFile,
  listSessions,
  markOf,
  type PrunedTurns,
  parsePruned,
  prunedPath,
  readTurns,
  type Turn,
} from "../../store/private/evidence.js";
import { privateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { withLock } from "../../store/write/lock.js";
import { shortHash } from "../../text/hash.js";
import { append } from "../../text/list.js";
import { readIfPresent } from "../../text/paths.js";
import { FingerprintMap } from "./fingerprints.js";
import type { PreparedTurn } from "./prepare-turn.js";

/** Characters held before a write. Small enough to bound memory, and to keep the lock only briefly. */
const BATCH_SIZE = 1_000_000;
const TURN_OVERHEAD = 200;

/** Appends new turns in batches. What is new is decided under the lock, so captures may run side by side. */
export class EvidenceWriter {
  #logs = new Map<string, SessionLog>();
  #batch = new Map<SessionLog, PreparedTurn[]>();
  #batchSize = 0;
  #redactions = 0;

  constructor(
    readonly root: Root,
    readonly dryRun: boolean,
    readonly restores: boolean,
  ) {}

  get isFull(): boolean {
    return this.#batchSize >= BATCH_SIZE;
  }

  get totals(): { sessions: number; turns: number; redactions: number } {
    const grown = [...this.#logs.values()].filter((log) => log.added > 0);
    const turns = grown.reduce((sum, log) => sum + log.added, 0);
    return { sessions: grown.length, turns, redactions: this.#redactions };
  }

  /** The turns that were left out because `prune` had removed them. */
  get pruned(): number {
    return [...this.#logs.values()].reduce((sum, log) => sum + log.pruned, 0);
  }

  open(session: string): SessionLog {
    const log = this.#logs.get(session) ?? new SessionLog(this.root, session, this.restores);
    this.#logs.set(session, log);
    return log;
  }

  add(log: SessionLog, prepared: PreparedTurn): void {
    append(this.#batch, log, prepared);
    this.#batchSize += prepared.turn.text.length + TURN_OVERHEAD;
  }

  async flush(): Promise<void> {
    if (this.#batch.size === 0) return;
    if (this.dryRun) this.#writeBatch();
    else await withLock(this.root, () => this.#writeBatch(), "evidence");
    this.#batch.clear();
    this.#batchSize = 0;
  }

  #writeBatch(): void {
    for (const [log, waiting] of this.#batch) {
      log.catchUp();
      const fresh = waiting.flatMap(({ turn, redactions }) => {
        const admitted = log.admit(turn);
        if (admitted) this.#redactions += redactions;
        return admitted ?? [];
      });
      if (!this.dryRun) log.append(fresh);
    }
  }
}

/** One session's evidence during a capture: which turns it holds, so that only new ones are added. */
class SessionLog {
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

/** Finds the turns that a forked session copied from its parent, so that they are stored once. */
export class Forks {
  /** The stored sessions, by their first turn. */
  #openings: Map<string, string> | undefined;
  /** For each session, what its parent said next, last first. Null once it has said something of its own. */
  #inherited = new Map<string, string[] | null>();

  constructor(readonly root: Root) {}

  /** Ask for each new turn of a session, in order. */
  isCopy(session: string, turn: Turn, { idIsFinal, mayBeCopy, forkOf }: RawTurn): boolean {
    const inherited = this.#inherited.get(session);
    if (inherited === null) return false;
    const content = hashOf(turn);
    if (inherited?.pop() === content) return true;

    const opening = idIsFinal || (mayBeCopy && turn.timestamp) ? openingOf(turn) : undefined;
    const parent = forkOf ?? (opening && this.#readOpenings().get(opening));
    const turns = parent && parent !== session ? Array.from(readTurns(evidenceFile(this.root, parent)), hashOf) : [];
    const isCopy = turns.reverse().pop() === content;
    this.#inherited.set(session, isCopy ? turns : null);
    if (opening && !parent) this.#openings?.set(opening, session);
    return isCopy;
  }

  /** A session's own turns are stored from here on. */
  close(session: string): void {
    this.#inherited.set(session, null);
  }

  #readOpenings(): Map<string, string> {
    this.#openings ??= new Map(
      listSessions(this.root).flatMap(({ session, file }) => {
        const [first] = readTurns(file);
        return first ? [[openingOf(first), session]] : [];
      }),
    );
    return this.#openings;
  }
}

function hashOf(turn: Turn): string {
  return shortHash(contentOf(turn), 16);
}

function openingOf(turn: Turn): string {
  return `${turn.id} ${turn.timestamp} ${hashOf(turn)}`;
}
