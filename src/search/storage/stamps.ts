import { type Stats, statSync } from "node:fs";

/** A stamp is four numbers that change whenever a file does: inode, size, mtime and ctime. */
export const STAMP_LENGTH = 4;

const QUIETLY = { throwIfNoEntry: false };
const MISSING = [0, 0, 0, 0];
/** Equal to no file's stamp. */
const UNSETTLED = [-1, -1, -1, -1];
const FINE_TICK_MS = 20;
const COARSE_TICK_MS = 2000;

function stat(path: string): Stats | undefined {
  try {
    return statSync(path, QUIETLY);
  } catch {
    return undefined;
  }
}

/**
 * The stamp to record for content that was read no earlier than `readAt`. A second edit within one tick of the file
 * system's clock would leave the stamp as it is, so a file that recent gets one that makes the next query read it again.
 */
export function takeStamp(path: string, readAt: number): number[] {
  const stats = stat(path);
  if (stats === undefined) return MISSING;
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  const isRecent = stats.ctimeMs > readAt - tick && stats.ctimeMs < Date.now() + tick;
  return isRecent ? UNSETTLED : [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
}

export function hasStamp(path: string, stamps: ArrayLike<number>, at: number): boolean {
  const stats = stat(path);
  if (stats === undefined) return stamps[at] === 0 && stamps[at + 3] === 0;
  return (
    stats.ctimeMs === stamps[at + 3] &&
    stats.mtimeMs === stamps[at + 2] &&
    stats.size === stamps[at + 1] &&
    stats.ino === stamps[at]
  );
}
