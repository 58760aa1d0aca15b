import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { type Base, isBeingRebased, requireBase, resolveCommit } from "../../store/git/base.js";
import { commitFiles } from "../../store/git/commit.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { readBlobs } from "../../store/git/objects.js";
import { git, gitRecords, tryGit } from "../../store/git/run.js";
import { DEFAULT_ROOT, INDEX_FILE } from "../../store/layout.js";
import type { Inbox } from "../../store/private/inbox.js";
import { assertUsableSettings, checkNamedRoot, projectPath, type Root, readRoot } from "../../store/root.js";
import { expandHome } from "../../store/settings/resolve.js";
import { folderTree, type Tree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";

/** The version of the root that a promotion builds on. Without a parent commit it is the working tree. */
export interface Target {
  tree: Tree;
  base?: Base;
  parent?: string;
  /** The open memory branch that it adds to. */
  branch?: string;
  /** The root that holds the tree, if that is not the project's own. */
  other?: Root;
  /** It gets the memories alone, and no summary of the round. */
  isBare?: boolean;
}

export const TRY_HERE = "or promote into the working tree with --here";

/** The working tree of another root. Only the user's own may not be there yet. */
export async function targetInRoot(typed: string): Promise<Target> {
  const dir = resolve(expandHome(typed));
  const isToBeMade = dir === join(homedir(), DEFAULT_ROOT) && !existsSync(join(dir, INDEX_FILE));
  const other = await readRoot(isToBeMade ? dir : checkNamedRoot(dir, "--to"));
  assertUsableSettings(other);
  return { tree: folderTree(other.dir), other, isBare: true };
}

export function findPromotionBase(root: Root, named: string | undefined): Base {
  if (!root.git) {
    throw new MemrepoError(
      "no-git",
      `${root.project} is not in a git repository. Run "git init" and commit, ${TRY_HERE}.`,
    );
  }
  try {
    return requireBase(root.project, named ?? root.settings.base);
  } catch (error) {
    if (!(error instanceof MemrepoError) || error.code !== "no-base") throw error;
    throw new MemrepoError(error.code, `${error.message}\nTo promote into the working tree instead, add --here.`);
  }
}

export function targetOnBase(root: Root, base: Base): Target {
  const tree = commitTree(root, base.commit);
  if (tree.read(INDEX_FILE) !== undefined) return { tree, base, parent: base.commit };
  throw new MemrepoError(
    "base-lacks-root",
    `${base.name} has no ${projectPath(root, INDEX_FILE)} yet. Get the memory root onto ${base.name} first, ${TRY_HERE}.`,
  );
}

/** The branches of the user's promotions that have not landed, newest first. */
export function openBranches(workTree: string, box: Inbox): string[] {
  const named = box.candidates.toReversed().flatMap(({ promotion }) => promotion?.branch ?? []);
  return [...new Set(named)].filter((branch) => resolveCommit(workTree, `refs/heads/${branch}`));
}

/** The commit to build on: the branch with whatever reviewers have pushed to it. */
export function tipWithReview(workTree: string, remote: string, branch: string): string {
  const local = resolveCommit(workTree, `refs/heads/${branch}`) as string;
  const pushed = resolveCommit(workTree, `refs/remotes/${remote}/${branch}`);
  const shared = pushed && tryGit(workTree, ["merge-base", local, pushed]);
  if (!pushed || !shared || shared === pushed) return local;
  if (shared === local) return pushed;

  // Both sides have moved, as after a failed push. Our own files go on top of the reviewer's work.
  const changedIn = (commit: string): string[] =>
    gitRecords(workTree, ["diff", "--name-only", "--no-renames", "-z", shared, commit]);
  const [ours, theirs] = [changedIn(local), changedIn(pushed)];
  const clash = ours.find((path) => theirs.includes(path));
  if (clash) {
    throw new MemrepoError(
      "branch-diverged",
      `${clash} changed both on ${branch} and on ${remote}/${branch}. Merge or rebase the branch, then try again.`,
    );
  }
  const objects = ours.map((path) => `${local}:${path}`);
  const files = readBlobs(workTree, objects).map((content, index) => ({ path: ours[index] as string, content }));
  const message = git(workTree, ["log", "--reverse", "--format=%B", `${shared}..${local}`]);
  return commitFiles(workTree, pushed, files, message);
}

/** Moving a branch that is checked out would leave its files behind, and a rebase of it could not end. */
export function assertNotCheckedOut(root: Root, branch: string): void {
  if (root.git && isBeingRebased(root.git, branch)) {
    throw new MemrepoError("branch-in-use", `${branch} is being rebased. Finish or abort the rebase, then try again.`);
  }
  const where = git(root.project, ["for-each-ref", "--format=%(worktreepath)", `refs/heads/${branch}`]);
  if (where === "") return;
  throw new MemrepoError(
    "branch-in-use",
    `${branch} is checked out in ${where}. Switch to another branch there, or promote onto it with --here.`,
  );
}
