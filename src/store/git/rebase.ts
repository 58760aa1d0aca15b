import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { readIfPresent } from "../../text/paths.js";
import type { GitLocation } from "./locate.js";

/** In any worktree. HEAD is detached meanwhile, so git does not list the branch as checked out. */
export function isBeingRebased({ commonDir }: GitLocation, branch: string): boolean {
  const linked = join(commonDir, "worktrees");
  const gitDirs = [commonDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])];
  return gitDirs
    .flatMap((gitDir) => ["rebase-merge", "rebase-apply"].map((state) => join(gitDir, state, "head-name")))
    .some((file) => readIfPresent(file)?.toString().trim() === `refs/heads/${branch}`);
}
