import { AsyncLocalStorage } from "node:async_hooks";
import { existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { journalFile } from "./journal.js";
import { SIDECAR } from "./layout.js";
import { preparePrivateFile } from "./private.js";
import { acquireLock } from "./process-lock.js";
import { finishJournal } from "./recovery.js";
import type { Root } from "./root.js";
import { userConfigFile } from "./settings/resolve.js";

type Work<Result> = () => Result | Promise<Result>;

const WRITE = "write";
const heldLocks = new AsyncLocalStorage<ReadonlySet<string>>();

/** Runs a whole read, plan and apply while no other process writes. Calls may nest. `name` picks a separate lock. */
export async function withLock<Result>(root: Root, work: Work<Result>, name = WRITE): Promise<Result> {
  return holding(lockFolder(root), name, () => {
    // The last holder may have been killed while this process waited.
    if (name === WRITE) finishJournal(root);
    return work();
  });
}

/** A dry run writes nothing, not even a lock, so it works on a read-only root. */
export async function withLockUnless<Result>(
  dryRun: boolean | undefined,
  root: Root,
  work: Work<Result>,
): Promise<Result> {
  return dryRun ? work() : withLock(root, work);
}

/** The user's settings are shared by all projects, so no project's lock covers them. */
export async function withUserConfigLock<Result>(work: Work<Result>): Promise<Result> {
  const folder = dirname(userConfigFile());
  mkdirSync(folder, { recursive: true });
  return holding(folder, "config", work);
}

/** Completes a write whose process was killed halfway. For one that is still going on, it only waits. */
export async function finishInterruptedWrite(root: Root): Promise<void> {
  const isUnfinished = (): boolean => existsSync(journalFile(root));
  if (!isUnfinished()) return;
  const release = await acquireLock(lockFolder(root), WRITE, isUnfinished);
  try {
    if (release) finishJournal(root);
  } finally {
    release?.();
  }
}

async function holding<Result>(folder: string, name: string, work: Work<Result>): Promise<Result> {
  const key = join(folder, name);
  const held = heldLocks.getStore() ?? new Set();
  if (held.has(key)) return work();
  const release = await acquireLock(folder, name);
  try {
    return await heldLocks.run(new Set([...held, key]), work);
  } finally {
    release?.();
  }
}

function lockFolder(root: Root): string {
  if (!root.git) return dirname(preparePrivateFile(root, `${SIDECAR}/indexes/${WRITE}`));
  const folder = join(root.git.commonDir, "memrepo");
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}
