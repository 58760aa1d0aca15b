import { AsyncLocalStorage } from "node:async_hooks";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { hostname } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { explainSystemError, ifPossible, MemrepoError, systemCode, withFileInErrors } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { SIDECAR } from "../layout.js";
import { journalFile, preparePrivateFile } from "../private/places.js";
import type { Root } from "../root.js";
import { userConfigFile } from "../settings/resolve.js";
import { finishJournal } from "./journal.js";
import { removeFile } from "./whole-file.js";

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

/** Finishes an interrupted write, then runs a step. If that cannot be done, reading goes on with a warning. */
export async function afterInterruptedWrite<Result>(
  root: Root,
  step: (root: Root) => Promise<Result>,
  readAgain: () => Promise<Root>,
): Promise<Result> {
  try {
    await finishInterruptedWrite(root);
  } catch (error) {
    const failure = explainSystemError(error);
    if (!(failure instanceof MemrepoError)) throw error;
    // A step that writes meets the same failure when it takes the lock.
    const result = await step(root);
    const warning = `An interrupted write is not finished, so only a part of it may show. ${failure.message}`;
    (result as { warnings?: string[] }).warnings?.push(warning);
    return result;
  }
  // The write may have changed the settings.
  return step(await readAgain());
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

// A process that wants a lock makes an empty file, its ticket, and holds the lock if it then finds no other live one.
// Of two that do so at once, at least one sees the other. The name says whose it is, so a dead process's ticket is
// void at once, and removing it cannot hit a newer one. Lock libraries go by age alone, and wait it out.

const RENEW_EVERY_MS = 1000;
// A ticket is renewed only between synchronous steps, and one of those may read 100,000 files.
const STALE_AFTER_MS = 20_000;
const GIVE_UP_AFTER_MS = 90_000;
const TICKET = /^(\w+)\.lock\.(\w+)\.([1-9]\d{0,8})\.(\d*)\.\w*$/;

/** Waits for a lock between processes, and gives the function that releases it. It stops once `isNeeded` says no. */
async function acquireLock(
  folder: string,
  name: string,
  isNeeded = (): boolean => true,
): Promise<(() => void) | undefined> {
  const machine = identifyMachine();
  const started = readProcess(process.pid)?.started ?? "";
  const own = join(
    folder,
    [name, "lock", machine, process.pid, started, Math.random().toString(36).slice(2)].join("."),
  );
  const findRival = (): string | undefined =>
    readdirSync(folder)
      .filter((ticket) => TICKET.exec(ticket)?.[1] === name && join(folder, ticket) !== own)
      .find((ticket) => !removeIfVoid(folder, ticket, machine));

  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  while (isNeeded()) {
    let rival = findRival();
    if (rival === undefined) {
      try {
        withFileInErrors(folder, () => writeFileSync(own, "", { flag: "wx", mode: 0o600 }));
        rival = findRival();
      } catch (error) {
        ifPossible(() => removeFile(own));
        throw error;
      }
      if (rival === undefined) return keep(own);
      removeFile(own);
    }
    if (performance.now() > deadline) {
      throw new MemrepoError(
        "locked",
        `Process ${TICKET.exec(rival)?.[3]} still holds the lock ${join(folder, rival)}. Let it finish, or end it, and try again.`,
      );
    }
    await sleep(10 + Math.random() * 40);
  }
  return undefined;
}

function keep(ticket: string): () => void {
  const renewal = setInterval(() => ifPossible(() => utimesSync(ticket, new Date(), new Date())), RENEW_EVERY_MS);
  renewal.unref();
  return () => {
    clearInterval(renewal);
    ifPossible(() => removeFile(ticket));
  };
}

function removeIfVoid(folder: string, ticket: string, machine: string): boolean {
  const file = join(folder, ticket);
  const [, , holderMachine, pid, started = ""] = TICKET.exec(ticket) ?? [];
  const isRunning = holderMachine === machine ? isStillRunning(Number(pid), started) : undefined;
  const renewed = lstatSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (renewed === undefined) return true;
  if (isRunning ?? Math.abs(Date.now() - renewed) < STALE_AFTER_MS) return false;
  rmSync(file, { force: true, recursive: true });
  return true;
}

/** Undefined when a process has that id, and the system does not tell whether it is the same one. */
function isStillRunning(pid: number, started: string): boolean | undefined {
  const found = started === "" ? undefined : readProcess(pid);
  // A killed process stays listed, as a zombie, until its parent asks after it.
  if (found) return found.started === started && found.state !== "Z";
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemCode(error) === "ESRCH") return false;
  }
  return undefined;
}

/** Linux only. The fields after the program's name are the third onwards in proc_pid_stat(5). */
function readProcess(pid: number): { state?: string; started?: string } | undefined {
  const stat = ifPossible(() => readFileSync(`/proc/${pid}/stat`, "latin1"));
  const fields = stat?.slice(stat.lastIndexOf(")") + 2).split(" ");
  return fields && { state: fields[0], started: fields[19] };
}

/** The same wherever a process id means the same process, which is not so across hosts, containers or restarts. */
function identifyMachine(): string {
  const boot = ifPossible(() => readFileSync("/proc/sys/kernel/random/boot_id", "latin1"));
  return shortHash(`${hostname()} ${boot} ${ifPossible(() => readlinkSync("/proc/self/ns/pid"))}`, 10);
}
