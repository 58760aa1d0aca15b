import { appendFileSync } from "node:fs";
import type { SessionEvent } from "../hosts/event.js";
import { findHost } from "../hosts/index.js";
import type { Trigger } from "../read/load/triggers.js";
import { HOOKS_FOLDER, readRecords } from "../store/private/hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "../store/private/places.js";
import type { Root } from "../store/root.js";
import { ifPossible } from "../text/errors.js";

/** Two starts or ends this close, with no prompt between them, are one event that fired twice. */
const DOUBLE_FIRING_MS = 5000;

/** Stands for the start among the ids that a session was given. No memory can have this id. */
export const START_ID = ":start";

/** Starts the key of a memory that the host loaded when it read a file. */
export const READ_BY_HOST = ":host-";

/** A memory that did not fit its reply, with what brought it. Null settles the debt. */
export type Debt = [id: string, trigger: Trigger | null];

export interface SessionState {
  /** The keys of what the agent still has in its context. */
  given: Set<string>;
  owed: Map<string, Trigger>;
  /** Some hosts send no start after a compaction, so Ring 0 is due with whatever comes next. */
  isAfterCompaction: boolean;
  /** It is no subagent, and was neither resumed nor compacted. */
  isNew: boolean;
  isSubagent: boolean;
  startedAt: number;
}

/** What the host loaded for a file is given all the same at a command or a prompt, since that read may have been refused. */
export function hasAt({ tool }: SessionEvent, given: ReadonlySet<string>, id: string): boolean {
  return given.has(id) || (tool !== undefined && tool.command === undefined && given.has(READ_BY_HOST + id));
}

/** How the private files of one session start. */
export function sessionPath(event: SessionEvent): string {
  const session = [...new Set([event.session, event.subagent])].filter(Boolean).join("-");
  return `${HOOKS_FOLDER}/session-${session.replace(/[^\w-]/g, (unit) => unit.charCodeAt(0).toString(36)).slice(-120)}`;
}

interface LogEntry {
  /** `prompt` (which a tool call counts as), `opening` (the answer to a start), `compact`, `end`, `delegate` and `return` (around a subagent that has no id), or how the session started: `new`, `clear`, `again` or `subagent`. */
  step: string;
  ids: string[];
  debts?: Debt[];
  at: number;
  nonce: string;
}

/**
 * What a session has been told, as a file that is only appended to. Of two hooks that fire at once, both append
 * and then read; the one whose line comes first speaks. So no lock is needed, and no prompt waits for one.
 */
export class DeliveryLog {
  readonly #root: Root;
  readonly #path: string;
  /** Without a session's id, nothing can be told apart, so nothing is kept. */
  readonly #isNamed: boolean;
  readonly #racesAtStart: boolean;
  readonly #isStart: boolean;

  constructor(root: Root, event: SessionEvent) {
    this.#root = root;
    this.#racesAtStart = event.agent !== undefined && findHost(event.agent).racesAtStart === true;
    this.#isStart = event.kind === "start" || event.kind === "subagent";
    this.#isNamed = event.session !== undefined;
    this.#path = `${sessionPath(event)}.jsonl`;
  }

  state(all: LogEntry[] = this.#read()): SessionState {
    const entries = withoutDelegated(all);
    // A start that fired twice must not wipe what its twin gave and owes.
    const turns = entries.filter((entry, at) => isTurningPoint(entry) && !this.#isTwin(entry, entries.slice(0, at)));
    const last = turns.at(-1);
    const from = turns.findLast(({ step }) => !(this.#racesAtStart && step === "new"));
    const current = entries.slice(from ? entries.indexOf(from) : 0);
    const given = new Set(current.flatMap(({ ids }) => ids));
    const debts = [...new Map(current.flatMap(({ debts = [] }) => debts))];
    return {
      given,
      owed: new Map(debts.flatMap(([id, trigger]) => (trigger && !given.has(id) ? [[id, trigger]] : []))),
      isAfterCompaction: last?.step === "compact" && !given.has(START_ID),
      isNew: last === undefined || last.step === "new" || last.step === "clear",
      isSubagent: entries.some(({ step }) => step === "subagent"),
      startedAt: last?.at ?? Date.now(),
    };
  }

  /** How many ids with this prefix the session has had, also before a compaction. */
  countEver(prefix: string): number {
    return new Set(this.#read().flatMap(({ ids }) => ids.filter((id) => id.startsWith(prefix)))).size;
  }

  /** It was opened and closed with nothing said, which leaves no transcript. */
  isUnused(): boolean {
    const entries = this.#read();
    return entries.length > 0 && entries.every(({ step }) => step !== "prompt");
  }

  /** False when another hook has just answered this start. Codex may send `resume` and `compact` back to back. */
  claimStart({ kind, source }: SessionEvent): boolean {
    if (kind === "subagent") return this.#claim(kind);
    return this.#claim(source === "resume" || source === "compact" ? "again" : source === "clear" ? source : "new");
  }

  /** False when another hook has just seen this end. */
  claimEnd(): boolean {
    return this.#claim("end");
  }

  /** Notes that these are given, and returns those that another hook has just given. Undefined when nothing is kept. */
  claim(ids: string[], debts: Debt[]): Set<string> | undefined {
    const { given } = this.state(this.#append(this.#isStart ? "opening" : "prompt", ids, debts));
    return this.#isNamed ? new Set(ids.filter((id) => given.has(id))) : undefined;
  }

  noteCompaction(): void {
    this.#append("compact", []);
  }

  noteDelegation(step: "delegate" | "return"): void {
    this.#append(step, []);
  }

  #claim(step: string): boolean {
    return !this.#isTwin({ step, at: Date.now() }, this.#append(step, []));
  }

  #isTwin({ step, at }: Pick<LogEntry, "step" | "at">, earlier: readonly LogEntry[]): boolean {
    const isRace = this.#racesAtStart && step === "new";
    const last = earlier.findLast((entry) => (isRace ? isTurningPoint(entry) : entry.step !== "opening"));
    return last?.step === step && at - last.at < DOUBLE_FIRING_MS;
  }

  /** Returns the entries before the new one. */
  #append(step: string, ids: string[], debts: Debt[] = []): LogEntry[] {
    if (!this.#isNamed) return [];
    const entry: LogEntry = { step, ids, debts, at: Date.now(), nonce: `${process.pid}-${Math.random()}` };
    const file = preparePrivateFile(this.#root, this.#path);
    appendFileSync(file, `\n${JSON.stringify(entry)}`, { mode: PRIVATE_FILE_MODE });
    const entries = this.#read();
    const own = entries.findIndex(({ nonce }) => nonce === entry.nonce);
    return entries.slice(0, own);
  }

  #read(): LogEntry[] {
    const entries = (this.#isNamed && ifPossible(() => readRecords<LogEntry>(this.#root, this.#path))) || [];
    return entries.filter(({ ids }) => Array.isArray(ids));
  }
}

function isTurningPoint({ step }: LogEntry): boolean {
  return !["prompt", "opening", "delegate"].includes(step);
}

/** What was given while a subagent ran has left with it. */
function withoutDelegated(entries: readonly LogEntry[]): LogEntry[] {
  const kept: LogEntry[] = [];
  for (const entry of entries) {
    if (entry.step !== "return") kept.push(entry);
    else kept.length = kept.findLastIndex(({ step }) => step === "delegate") + 1 || kept.length;
  }
  return kept;
}
