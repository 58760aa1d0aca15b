import { appendFileSync, statSync, writeFileSync } from "node:fs";
import { localInstant } from "../text/dates.js";
import { shorten } from "../text/lines.js";
import { readIfPresent } from "../text/paths.js";
import { AGENTS, type Agent, SIDECAR } from "./layout.js";
import { PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./private.js";
import type { Root } from "./root.js";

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
  const { redact } = await import("../safety/redact.js");
  const message = shorten(redact(cause, { detect: "labelled" }).text, 1000);
  const failure: HookFailure = { at: localInstant(), event: kind, agent: agent ?? null, message };
  const file = preparePrivateFile(root, FAILURES);
  appendFileSync(file, `${JSON.stringify(failure)}\n`, { mode: PRIVATE_FILE_MODE });
  if (statSync(file).size <= MOST_FAILURE_BYTES) return;
  writeFileSync(
    file,
    readFailures(root)
      .slice(-FAILURES_KEPT)
      .map((kept) => `${JSON.stringify(kept)}\n`)
      .join(""),
  );
}

export function readLastRuns(root: Root): Partial<Record<Agent, HookRun>> {
  return Object.fromEntries(
    AGENTS.flatMap((agent) => readRecords(root, `${HOOKS_FOLDER}/last-${agent}.json`).map((run) => [agent, run])),
  );
}

/** Oldest first. */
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
