import { existsSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { locateGit } from "../../store/git/locate.js";
import { tryGit } from "../../store/git/run.js";
import type { Root } from "../../store/root.js";
import { isInside, realPath } from "../../text/paths.js";

/** The folders in which a session is this project's. */
export interface ProjectFolders {
  /** The top of each work tree. */
  tops: string[];
  /** True for a work tree and its subfolders, even deleted ones, but not for another repository nested there. */
  includes(folder: unknown): boolean;
}

export function findProjectFolders({ project, git }: Root): ProjectFolders {
  const hasWorktrees = git !== undefined && existsSync(join(git.commonDir, "worktrees"));
  const listing = (hasWorktrees && tryGit(project, ["worktree", "list", "--porcelain"])) || "";
  const listed = [...listing.matchAll(/^worktree (.+)$(?!\nbare)/gm)].flatMap(([, path]) => path ?? []);
  const tops = [...new Set([project, ...listed].flatMap((top) => [top, realPath(top) ?? top]))];
  const repository = git && realPath(git.commonDir);

  function includes(folder: unknown): boolean {
    if (typeof folder !== "string" || !isAbsolute(folder) || folder.includes("\0")) return false;
    const path = tryRealPath(folder);
    const around = tops.filter((top) => isInside(top, path));
    if (around.length === 0) return false;
    const found = locateGit(path);
    const isOwnRepository = found !== undefined && around.some((top) => isInside(top, found.workTree));
    return !isOwnRepository || realPath(found.commonDir) === repository;
  }

  return { tops, includes };
}

// Another project's folder may be closed to us, which is no fault of this one.
function tryRealPath(folder: string): string {
  try {
    return realPath(folder) ?? folder;
  } catch {
    return folder;
  }
}
