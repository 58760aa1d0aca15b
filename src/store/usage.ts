import { appendFileSync, renameSync, statSync } from "node:fs";
import { ifPossible } from "../text/errors.js";
import { HOOKS_FOLDER, readRecords } from "./hook-log.js";
import { PRIVATE_FILE_MODE, preparePrivateFile } from "./private.js";
import type { Root } from "./root.js";

// What memory did in this user's sessions. It is private, and holds ids and times, never anyone's words.

/** A log is set aside at this size, and the one before it dropped. */
const MOST_BYTES = 2 * 1024 * 1024;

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
}

/** One short append, so that parallel hooks need no lock. A count is never worth a failure. */
export function noteUsage<Name extends keyof Logs>(root: Root, name: Name, entry: Omit<Logs[Name], "at">): void {
  ifPossible(() => {
    const file = preparePrivateFile(root, `${HOOKS_FOLDER}/${name}.jsonl`);
    appendFileSync(file, `\n${JSON.stringify({ at: new Date().toISOString(), ...entry })}`, {
      mode: PRIVATE_FILE_MODE,
    });
    if (statSync(file).size > MOST_BYTES) renameSync(file, `${file}.old`);
  });
}

/** Oldest first. */
export function readUsage<Name extends keyof Logs>(root: Root, name: Name): Array<Logs[Name]> {
  const entries = [".old", ""].flatMap((end) => readRecords<Logs[Name]>(root, `${HOOKS_FOLDER}/${name}.jsonl${end}`));
  return entries.filter(({ at, session }) => typeof at === "string" && typeof session === "string");
}
