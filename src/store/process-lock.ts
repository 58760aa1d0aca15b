import { lstatSync, readdirSync, readFileSync, readlinkSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifPossible, MemrepoError, systemCode, withFileInErrors } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { removeFile } from "./whole-file.js";

// A process that wants a lock makes an empty file, its ticket, and holds the lock if it then finds no other live one.
// Of two that do so at once, at least one sees the other. The name says whose it is, so a dead process's ticket is
// void at once, and removing it cannot hit a newer one. Lock libraries go by age alone, and wait it out.

const RENEW_EVERY_MS = 1000;
// A ticket is renewed only between synchronous steps, and one of those may read 100,000 files.
const STALE_AFTER_MS = 20_000;
const GIVE_UP_AFTER_MS = 90_000;
const TICKET = /^(\w+)\.lock\.(\w+)\.([1-9]\d{0,8})\.(\d*)\.\w*$/;

/** Waits for a lock between processes, and gives the function that releases it. It stops once `isNeeded` says no. */
export async function acquireLock(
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
