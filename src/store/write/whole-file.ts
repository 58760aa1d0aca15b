import {
  closeSync,
  fchmodSync,
  fchownSync,
  fsyncSync,
  lstatSync,
  openSync,
  renameSync,
  type Stats,
  statSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ifPossible, withFileInErrors } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { realPath, unlessMissing } from "../../text/paths.js";

// Not write-file-atomic: its synchronous form takes a short write, as on a filling disk, for a whole one.

/** Replaces a file at once, or leaves it as it was. The caller holds a lock that covers it. */
export function writeWholeFile(path: string, content: Buffer | string, mode?: number): void {
  const file = realPath(path) ?? path;
  try {
    writeScratch(file, content, mode);
    publishScratch(file);
  } catch (error) {
    discardScratch(file);
    throw error;
  }
}

/** Puts a file's next content beside it. This takes all the space that the change needs. */
export function writeScratch(file: string, content: Buffer | string, mode?: number): void {
  withFileInErrors(file, () => {
    const old = statSync(file, { throwIfNoEntry: false });
    discardScratch(file);
    const descriptor = openSync(scratchOf(file), "wx", mode);
    try {
      if (old) inheritAccess(descriptor, old, mode);
      writeFileSync(descriptor, content);
      fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

export function publishScratch(file: string): void {
  withFileInErrors(file, () => renameSync(scratchOf(file), file));
}

export function discardScratch(file: string): void {
  // On a read-only file system even removing nothing is an error.
  if (ifPossible(() => lstatSync(scratchOf(file), { throwIfNoEntry: false }))) removeFile(scratchOf(file));
}

export function removeFile(file: string): void {
  unlessMissing(() => unlinkSync(file));
}

/** Always the same name, so that the scratch file of a killed process can be found. */
function scratchOf(file: string): string {
  return join(dirname(file), `.memrepo-${shortHash(basename(file), 12)}.tmp`);
}

function inheritAccess(descriptor: number, old: Stats, mode: number | undefined): void {
  try {
    fchmodSync(descriptor, mode ?? old.mode);
    fchownSync(descriptor, old.uid, old.gid);
  } catch {
    // Only root may give a file away, and some file systems have neither modes nor owners.
  }
}
