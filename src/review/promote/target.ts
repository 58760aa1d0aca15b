import { type Base, requireBase } from "../../store/git/base.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { INDEX_FILE } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";

/** The version of the root that a promotion builds on. Without a parent commit it is the working tree. */
export interface Target {
  tree: Tree;
  base?: Base;
  parent?: string;
  /** The open memory branch that it adds to. */
  branch?: string;
}

export const TRY_HERE = "or promote into the working tree with --here";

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
