import { appendFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { localInstant } from "../../text/dates.js";
import { ifPossible } from "../../text/errors.js";
import { shorten } from "../../text/lines.js";
import { readIfPresent } from "../../text/paths.js";
import { AGENTS, type Agent, SIDECAR } from "../layout.js";
import type { Root } from "../root.js";
import { PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./places.js";

export const HOOKS_FOLDER = `${SIDECAR}/indexes/hooks`;
const FAILURES = `${HOOKS_FOLDER}/failures.jsonl`;
const MOST_FAILURE_BYTES = 64 * 1024;
const FAILURES_KEPT = 20;

interface HookCall {
  agent?: Agent | undefined;
  kind: string;
}

export interface HookRun {
  /** An instant with an offset. */
  at: string;
  event: string;
}

export interface HookFailure extends HookRun {
  agent: Agent | null;
  message: string;
}

export function noteRun(root: Root, { agent, kind }: HookCall): void {
  const run: HookRun = { at: localInstant(), event: kind };
  writeFileSync(preparePrivateFile(root, `${HOOKS_FOLDER}/last-${agent}.json`), JSON.stringify(run), {
    mode: PRIVATE_FILE_MODE,
  });
}

export async function noteFailure(root: Root, { agent, kind }: HookCall, cause: string): Promise<void> {
  const { redact } = await import("../../safety/redact.js");
  const message = shorten(redact(cause, { detect: "labelled" }).text, 1000);
  const failure: HookFailure = { at: localInstant(), event: kind, agent: agent ?? null, message };
  const file = preparePrivateFile(root, FAILURES);
  appendFileSync(file, `${JSON.stringify(failure)}\n`, { mode: PRIVATE_FILE_MODE });
  if (statSync(file).size <= MOST_FAILURE_BYTES) return;
  const lines = readFailures(root).map((kept) => `${JSON.stringify(kept)}\n`);
  writeFileSync(file, lines.slice(-FAILURES_KEPT).join(""));
}

export function readLastRuns(root: Root): Partial<Record<Agent, HookRun>> {
  return Object.fromEntries(
    AGENTS.flatMap((agent) => readRecords(root, `${HOOKS_FOLDER}/last-${agent}.json`).map((run) => [agent, run])),
  );
}

/** Oldest first. */
export function forgetFailures(root: Root): void {
  rmSync(privateFile(root, FAILURES), { force: true });
}

export function readFailures(root: Root): HookFailure[] {
  return readRecords(root, FAILURES);
}

/** The JSON lines of a private file. These files are only notes, so a torn line is passed over. */
export function readRecords<Entry>(root: Root, path: string): Entry[] {
  const lines = readIfPresent(privateFile(root, path))?.toString().split("\n") ?? [];
  return lines.flatMap((line): Entry[] => {
    try {
      return line.startsWith("{") ? [JSON.parse(line)] : [];
    } catch {
      return [];
    }
  });
}

// What memory did in this user's sessions. It is private, and holds ids, hashes and times, never anyone's words.

/** A log is set aside at this size, and the one before it dropped. */
const MOST_KIB = { uses: 2048, repeats: 2048, typed: 64 };

export interface Use {
  /** An ISO 8601 instant. */
  at: string;
  session: string;
  /** Each id with its trigger, or with `host` when the host read it from its own files. */
  given?: Record<string, string>;
  /** They came with a prompt that was itself a correction, which is too late. */
  isLate?: boolean;
  /** The ids of the guards that refused a call. */
  blocked?: string[];
}

/** The user said again what a memory says. */
export interface Repeat {
  at: string;
  session: string;
  id: string;
  /** Relative to the root. */
  path: string;
  cause: "not-given" | "ignored";
  /** `stateOf` the memory at the time. Once that changes, it counts as repaired. */
  state: string;
}

interface Logs {
  uses: Use;
  repeats: Repeat;
  typed: { at: string; session: string; hashes: string };
}

/** One short append, so that parallel hooks need no lock. A count is never worth a failure. */
export function noteUsage<Name extends keyof Logs>(root: Root, name: Name, entry: Omit<Logs[Name], "at">): void {
  ifPossible(() => {
    const file = preparePrivateFile(root, `${HOOKS_FOLDER}/${name}.jsonl`);
    appendFileSync(file, `\n${JSON.stringify({ at: new Date().toISOString(), ...entry })}`, {
      mode: PRIVATE_FILE_MODE,
    });
    if (statSync(file).size > MOST_KIB[name] * 1024) renameSync(file, `${file}.old`);
  });
}

/** Oldest first. */
export function readUsage<Name extends keyof Logs>(root: Root, name: Name): Array<Logs[Name]> {
  const entries = [".old", ""].flatMap((end) => readRecords<Logs[Name]>(root, `${HOOKS_FOLDER}/${name}.jsonl${end}`));
  return entries.filter(({ at, session }) => typeof at === "string" && typeof session === "string");
}
