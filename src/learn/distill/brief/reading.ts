import { parseJson } from "../../../language/model/json.js";
import { applyPlan } from "../../../store/apply.js";
import type { EvidenceSession } from "../../../store/evidence.js";
import { LAYER_FOLDERS } from "../../../store/layout.js";
import { withLock } from "../../../store/lock.js";
import type { Plan } from "../../../store/plan.js";
import type { Root } from "../../../store/root.js";
import { Stage } from "../../../store/stage.js";
import { folderTree } from "../../../store/tree.js";
import { localDay } from "../../../text/dates.js";

const FILE = `${LAYER_FOLDERS.sessions}/inbox/read-by-model.json`;
const KEPT_BRIEFS = 50;

/** Part of one session's evidence, in bytes. */
export interface Span {
  session: string;
  from: number;
  to: number;
}

/** What a model has read of the evidence, and what it was asked. If the file is lost, evidence is only read again. */
export class ModelReading {
  readonly #stage: Stage;
  readonly #read: Map<string, number>;
  readonly #briefs: Map<string, Span[]>;
  #requestsToday: number;

  constructor(root: Root) {
    this.#stage = new Stage(folderTree(root.privateDir), "private");
    const { read, briefs, day, requests } = Object(parseJson(String(this.#stage.read(FILE))));
    this.#read = new Map(Object.entries<number>(read ?? {}).filter(([, bytes]) => Number.isInteger(bytes)));
    this.#briefs = new Map(Object.entries<Span[]>(briefs ?? {}).filter(([, spans]) => isListOfSpans(spans)));
    this.#requestsToday = day === localDay() ? Number(requests) || 0 : 0;
  }

  /** Changes the stored state, under the lock. */
  static async update<Result>(root: Root, change: (reading: ModelReading) => Result): Promise<Result> {
    return withLock(root, async () => {
      const reading = new ModelReading(root);
      const result = change(reading);
      await applyPlan(root, reading.plan());
      return result;
    });
  }

  /** Where the unread part starts. A file that has shrunk was replaced, so it is all unread. */
  offsetIn({ session, size }: EvidenceSession): number {
    const offset = this.#read.get(session) ?? 0;
    return offset <= size ? offset : 0;
  }

  markRead(spans: readonly Span[]): void {
    for (const { session, from, to } of spans) {
      // A late answer to an older brief must not set back what a newer one has marked.
      const offset = this.#read.get(session) ?? 0;
      if (from === 0 || offset < to) this.#read.set(session, to);
    }
  }

  /** For a session whose evidence is removed. */
  forget(session: string): void {
    this.#read.delete(session);
    for (const [id, spans] of this.#briefs) if (spans.some((span) => span.session === session)) this.#briefs.delete(id);
  }

  noteBrief(id: string, spans: Span[]): void {
    this.#briefs.set(id, spans);
  }

  spansOf(id: string): Span[] | undefined {
    return this.#briefs.get(id);
  }

  /** Counts a request, unless that many were made today. */
  takeRequest(cap: number): boolean {
    if (this.#requestsToday >= cap) return false;
    this.#requestsToday += 1;
    return true;
  }

  plan(): Plan {
    const state = {
      read: Object.fromEntries(this.#read),
      briefs: Object.fromEntries([...this.#briefs].slice(-KEPT_BRIEFS)),
      ...(this.#requestsToday > 0 && { day: localDay(), requests: this.#requestsToday }),
    };
    const isUnused = this.#read.size + this.#briefs.size + this.#requestsToday === 0;
    this.#stage.write(FILE, isUnused ? undefined : Buffer.from(`${JSON.stringify(state)}\n`));
    return this.#stage.plan();
  }
}

function isListOfSpans(spans: Span[]): boolean {
  const isSpan = (span: Span): boolean =>
    typeof span?.session === "string" && [span.from, span.to].every(Number.isInteger);
  return Array.isArray(spans) && spans.every(isSpan);
}
