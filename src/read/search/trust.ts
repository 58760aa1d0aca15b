import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { USUAL_BASES } from "../../store/git/usual-bases.js";
import { findOrigins } from "../../store/origins.js";
import type { Review } from "../../store/review.js";
import type { Root } from "../../store/root.js";
import { BlockWriter, DamagedIndexError } from "./storage/blocks.js";
import { IndexFolder } from "./storage/folder.js";

const FILE = "trusts-all";

/**
 * What `search` may read, by the same rule as `load`. Asking git for the base's `trust` setting costs a third of a
 * search, so the answer "all" is kept for as long as the files that say where the base is are untouched.
 */
export async function readSearchTrust(root: Root): Promise<Omit<Review, "base">> {
  if (root.git === undefined && root.settings.trust !== "reviewed") return findOrigins(root);
  const stamp = root.settings.trust === "reviewed" ? undefined : stampBase(root);
  const folder = new IndexFolder(root);
  try {
    if (stamp !== undefined && readStamp(folder) === stamp) return findOrigins(root);
    const review = await (await import("../../store/review.js")).readTrust(root);
    if (review.overrides || root.settings.trust === "reviewed") return review;
    if (stamp !== undefined && review.base) folder.publish(FILE, new BlockWriter().finish(stamp));
    return findOrigins(root);
  } finally {
    folder.close();
  }
}

/** Undefined when the base is named by an expression, which any ref might move. */
function stampBase({ git, settings: { base } }: Root): string | undefined {
  if (git === undefined || !/^(?!.*(?:HEAD|\.\.))[\w./-]*$/.test(base)) return undefined;
  const statOf = (name: string): string => {
    const stats = statSync(join(git.commonDir, name), { bigint: true, throwIfNoEntry: false });
    return stats ? `${stats.ino}:${stats.ctimeNs}` : "";
  };
  const [remoteHead = ""] = USUAL_BASES;
  const named = base ? ["", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/", "refs/remotes/origin/"] : [];
  try {
    const target = statOf(remoteHead) && /^ref: (.+)/.exec(readFileSync(join(git.commonDir, remoteHead), "utf8"))?.[1];
    const refs = [...USUAL_BASES, ...(target ? [target] : []), ...named.map((folder) => folder + base)];
    return JSON.stringify([base, ...[...refs, "packed-refs", "reftable/tables.list"].map(statOf)]);
  } catch {
    return undefined;
  }
}

function readStamp(folder: IndexFolder): string | undefined {
  try {
    return folder.open(FILE)?.header<string>();
  } catch (error) {
    if (error instanceof DamagedIndexError) return undefined;
    throw error;
  }
}
