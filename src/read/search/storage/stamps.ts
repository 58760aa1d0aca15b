import { statSync } from "node:fs";

/** A stamp is four numbers that change whenever a file does: inode, size, mtime and ctime. */
const STAMP_LENGTH = 4;

const MISSING = [0, 0, 0, 0];
/** Equal to no file's stamp. */
const UNSETTLED = [-1, -1, -1, -1];
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

/** The stamp that was read last. One array serves every call, since there is a call for each file in each query. */
const current = new Float64Array(STAMP_LENGTH);
let readStamp: ((path: string) => void) | undefined;

function readWithStatSync(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  current.set(stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs] : MISSING);
}

/**
 * `statSync` spends half its time on an object with four dates. The binding beneath it does not, but is no public API:
 * it is used only if it is there and gives the same stamp for a known file.
 */
function chooseReader(): (path: string) => void {
  try {
    type Stat = (path: string, bigint: false, callback: undefined, throwIfNoEntry: false) => Float64Array | undefined;
    const { stat } = (process as unknown as { binding(name: "fs"): { stat: Stat } }).binding("fs");
    const readWithBinding = (path: string): void => {
      const fields = stat(path, false, undefined, false);
      if (fields === undefined) current.fill(0);
      else {
        current[0] = fields[7] as number;
        current[1] = fields[8] as number;
        current[2] = (fields[12] as number) * 1000 + (fields[13] as number) / 1e6;
        current[3] = (fields[14] as number) * 1000 + (fields[15] as number) / 1e6;
      }
    };
    const [expected, actual] = [readWithStatSync, readWithBinding].map((read) => {
      read(process.execPath);
      return current.join();
    });
    // Windows needs the preparation of long paths that `statSync` does.
    return expected === actual && process.platform !== "win32" ? readWithBinding : readWithStatSync;
  } catch {
    return readWithStatSync;
  }
}

function stampOf(path: string): Float64Array {
  readStamp ??= chooseReader();
  try {
    readStamp(path);
  } catch {
    current.fill(0);
  }
  return current;
}

/**
 * The stamp to record for content that was read no earlier than `readAt`. A second edit within one tick of the file
 * system's clock would leave the stamp as it is, so a file that recent gets one that makes the next query read it again.
 */
export function takeStamp(path: string, readAt: number): number[] {
  const stamp = [...stampOf(path)];
  const changedAt = stamp[3] ?? 0;
  const tick = changedAt % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  return changedAt > readAt - tick && changedAt < Date.now() + tick ? UNSETTLED : stamp;
}

export function hasStamp(path: string, stamps: ArrayLike<number>, at: number): boolean {
  const stamp = stampOf(path);
  return (
    stamp[3] === stamps[at + 3] && stamp[2] === stamps[at + 2] && stamp[1] === stamps[at + 1] && stamp[0] === stamps[at]
  );
}

/** The numbers of the files, given in order of path and relative to `dir`, that no longer have their stamp. */
export function findChanged(dir: string, paths: readonly string[], stamps: Float64Array): number[] {
  const changed: number[] = [];
  // The system finds a bare name much sooner than a whole path. But the current folder belongs to the whole
  // process, so it is borrowed only while nothing else is under way.
  const home = process.getActiveResourcesInfo().length === 0 ? borrowableFolder() : undefined;
  let [folder, isEntered] = ["", false];
  try {
    for (let file = 0; file < paths.length; file++) {
      const path = paths[file] as string;
      if (home !== undefined && !(folder !== "" && path.startsWith(folder))) {
        folder = path.slice(0, path.lastIndexOf("/") + 1);
        isEntered = enter(`${dir}/${folder}`);
      }
      if (!hasStamp(isEntered ? path.slice(folder.length) : `${dir}/${path}`, stamps, file * STAMP_LENGTH))
        changed.push(file);
    }
  } finally {
    if (home !== undefined) process.chdir(home);
  }
  return changed;
}

function borrowableFolder(): string | undefined {
  try {
    return process.platform !== "win32" && enter(process.cwd()) ? process.cwd() : undefined;
  } catch {
    return undefined;
  }
}

function enter(folder: string): boolean {
  try {
    process.chdir(folder);
    return true;
  } catch {
    return false;
  }
}
