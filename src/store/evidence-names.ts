import { shortHash } from "../text/hash.js";

// Capitals are escaped too: Windows and macOS would take `A` and `a` for one file.
const UNSAFE = /[^a-z0-9_.\u4e00-\u9fff-]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))./gu;
const MAX_STEM_BYTES = 160;
const SHORTENED = "~";

/** A session's file name without its extension: percent-encoded, so it is reversible and never leaves the folder. */
export function toFileStem(session: string): string {
  const stem = session.replace(UNSAFE, (text) => Buffer.from(text).toString("hex").replace(/../g, "%$&"));
  return Buffer.byteLength(stem) <= MAX_STEM_BYTES ? stem : `${stem.slice(0, 40)}${SHORTENED}${shortHash(session, 16)}`;
}

/** A name too long for the file system is shortened, and kept whole in a file beside the evidence. */
export function isShortened(stem: string): boolean {
  return stem.includes(SHORTENED);
}

export function fromFileStem(stem: string): string {
  try {
    return decodeURIComponent(stem);
  } catch {
    // Somebody named this file by hand.
    return stem;
  }
}
