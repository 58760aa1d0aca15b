import { shortHash } from "../text/hash.js";
import { toFileStem } from "./evidence-names.js";
import { LAYER_FOLDERS } from "./layout.js";
import { contentOf, type Turn } from "./turn.js";

/** What `prune` leaves of a session, so that `capture` knows its turns again: each id, with a hash of the words. */
export type PrunedTurns = Map<string, string>;

export function prunedPath(session: string): string {
  return `${LAYER_FOLDERS.evidence}/${toFileStem(session)}.pruned`;
}

export function markOf(turn: Turn): string {
  return shortHash(contentOf(turn), 8);
}

/** One turn a line, so that damage to one loses no other. */
export function parsePruned(bytes: Buffer | undefined): PrunedTurns {
  const lines = bytes?.toString().matchAll(/^([0-9a-f]{8}) (.*)$/gm) ?? [];
  return new Map(
    Array.from(lines, ([, mark = "", id = ""]) => [id.replace(/%(?:25|0A|0D)/g, decodeURIComponent), mark]),
  );
}

export function renderPruned(turns: PrunedTurns): Buffer {
  return Buffer.from(
    [...turns].map(([id, mark]) => `${mark} ${id.replace(/[%\n\r]/g, encodeURIComponent)}\n`).join(""),
  );
}
