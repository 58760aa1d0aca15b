import { AsyncLocalStorage } from "node:async_hooks";
import { mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { MemrepoError, systemCode } from "../errors.js";
import { SIDECAR } from "./layout.js";
import { preparePrivateFile } from "./private.js";
import type { Root } from "./root.js";

// The holder renews its lock only between synchronous steps, and one of those may read 100,000 files.
const STALE_AFTER_MS = 20_000;
const GIVE_UP_AFTER_MS = 90_000;

const heldLocks = new AsyncLocalStorage<ReadonlySet<string>>();

/** Runs a whole read, plan and apply while no other process writes. Calls may nest. `name` picks a separate lock. */
export async function withLock<Result>(
  root: Root,
  work: () => Result | Promise<Result>,
  name = "write",
): Promise<Result> {
  const file = lockFile(root, name);
  const held = heldLocks.getStore() ?? new Set();
  if (held.has(file)) return work();
  const release = await acquire(file);
  try {
    return await heldLocks.run(new Set([...held, file]), work);
  } finally {
    // A lock that went stale is already released; each change's expected content still guarded the write.
    await release().catch(() => undefined);
  }
}

/** A dry run writes nothing, not even a lock, so it works on a read-only root. */
export async function withLockUnless<Result>(
  dryRun: boolean | undefined,
  root: Root,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  return dryRun ? work() : withLock(root, work);
}

function lockFile(root: Root, name: string): string {
  if (!root.git) return preparePrivateFile(root, `${SIDECAR}/indexes/${name}`);
  const file = join(root.git.commonDir, "memrepo", name);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return file;
}

async function acquire(file: string): Promise<() => Promise<void>> {
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  while (performance.now() < deadline) {
    try {
      return await lock(file, { realpath: false, stale: STALE_AFTER_MS, update: 1000, onCompromised: () => undefined });
    } catch (error) {
      if (systemCode(error) !== "ELOCKED") throw error;
      await sleep(10 + Math.random() * 40);
    }
  }
  throw new MemrepoError(
    "locked",
    `Another memrepo process still holds ${file}.lock. Wait for it to end and try again.`,
  );
}
