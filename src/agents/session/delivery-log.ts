import { appendFileSync, existsSync } from "node:fs";
import { HOOKS_FOLDER, readRecords } from "../../store/hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private.js";
import { assertStaysPrivate } from "../../store/private-guard.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { findHost } from "../hosts/index.js";
import type { SessionEvent } from "./event.js";

/** Two starts or ends this close, with no prompt between them, are one event that fired twice. */
const DOUBLE_FIRING_MS = 5000;

/** Stands for a deferred start among the ids that a session was given. No memory can have this id. */
export const START_ID = ":start";

interface LogEntry {
  /** `prompt` (which a tool call counts as), `compact`, `end`, or how the session started: `new`, `clear` or `again`. */
  step: string;
  ids: string[];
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

  constructor(root: Root, event: SessionEvent) {
    const session = [event.session, event.subagent].filter(Boolean).join("-");
    this.#root = root;
    this.#racesAtStart = event.agent !== undefined && findHost(event.agent).racesAtStart === true;
    this.#isNamed = event.session !== undefined;
    this.#path = `${HOOKS_FOLDER}/session-${session.replace(/[^\w-]/g, (unit) => unit.charCodeAt(0).toString(36)).slice(-120)}.jsonl`;
  }

  /** The ids that the agent still has in its context. */
  ids(entries: LogEntry[] = this.#read()): Set<string> {
    const lastStart = entries.findLastIndex(({ step }) => step !== "prompt" && !(this.#racesAtStart && step === "new"));
    return new Set(entries.slice(Math.max(lastStart, 0)).flatMap(({ ids }) => ids));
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
  claimStart(source: string | undefined): boolean {
    return this.#claim(source === "resume" || source === "compact" ? "again" : source === "clear" ? source : "new");
  }

  /** False when another hook has just seen this end. */
  claimEnd(): boolean {
    return this.#claim("end");
  }

  /** Notes that these are given, and returns those that another hook has just given. */
  claim(ids: string[]): Set<string> {
    const given = this.ids(this.#append("prompt", ids));
    return new Set(ids.filter((id) => given.has(id)));
  }

  noteCompaction(): void {
    this.#append("compact", []);
  }

  /** Some hosts send no start after a compaction, so Ring 0 is due with whatever comes next. */
  isAfterCompaction(): boolean {
    const entries = this.#read();
    return entries.findLast(({ step }) => step !== "prompt")?.step === "compact" && !this.ids(entries).has(START_ID);
  }

  #claim(step: string): boolean {
    const earlier = this.#append(step, []);
    const last =
      this.#racesAtStart && step === "new" ? earlier.findLast((entry) => entry.step !== "prompt") : earlier.at(-1);
    return !(last?.step === step && Date.now() - last.at < DOUBLE_FIRING_MS);
  }

  /** Returns the entries before the new one. */
  #append(step: string, ids: string[]): LogEntry[] {
    if (!this.#isNamed) return [];
    const entry: LogEntry = { step, ids, at: Date.now(), nonce: `${process.pid}-${Math.random()}` };
    const file = preparePrivateFile(this.#root, this.#path);
    // Once a session, since asking git takes a process.
    if (!existsSync(file)) assertStaysPrivate(this.#root, [this.#path]);
    appendFileSync(file, `\n${JSON.stringify(entry)}`, {
      mode: PRIVATE_FILE_MODE,
    });
    const entries = this.#read();
    return entries.slice(
      0,
      entries.findIndex(({ nonce }) => nonce === entry.nonce),
    );
  }

  #read(): LogEntry[] {
    const entries = (this.#isNamed && ifPossible(() => readRecords<LogEntry>(this.#root, this.#path))) || [];
    return entries.filter(({ ids }) => Array.isArray(ids));
  }
}
