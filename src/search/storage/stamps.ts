import { statSync } from "node:fs";

/** A stamp is four numbers that change whenever a file does: inode, size, mtime and ctime. */
const STAMP_LENGTH = 4;

const MISSING = [0, 0, 0, 0];
/** Equal to no file's stamp. */
const UNSETTLED = [-1, -1, -1, -1];
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

function stampOf(path: string): readonly number[] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs] : MISSING;
  } catch {
    return MISSING;
  }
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

/** The numbers of the files, relative to `dir`, that no longer have their stamp. */
export function findChanged(dir: string, paths: readonly string[], stamps: Float64Array): number[] {
  const changed: number[] = [];
  for (let file = 0; file < paths.length; file++)
    if (!hasStamp(`${dir}/${paths[file]}`, stamps, file * STAMP_LENGTH)) changed.push(file);
  return changed;
}
