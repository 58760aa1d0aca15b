import type { Root } from "../../store/root.js";
import { withLock } from "../../store/write/lock.js";
import type { PreparedTurn } from "./prepare-turn.js";
import { SessionLog } from "./session-log.js";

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
    const waiting = this.#batch.get(log) ?? [];
    this.#batch.set(log, waiting);
    waiting.push(prepared);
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
