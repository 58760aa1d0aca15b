import { MemrepoError } from "../errors.js";
import { type Base, findBase } from "../git/base.js";
import { readBlobs } from "../git/objects.js";
import { decodeText, toLf } from "../text/encoding.js";
import { projectPath, type Root } from "./root.js";
import { folderTree } from "./tree.js";

export interface Review {
  /** Undefined outside git and before the first commit, where nothing can have been reviewed. */
  base: Base | undefined;
  warnings: string[];
}

/** Reading must go on without a base, so a failure to find one is a warning. */
export function findReview(root: Root): Review {
  try {
    return { base: root.git && findBase(root.project, root.settings.base), warnings: [] };
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    return { base: undefined, warnings: [`Cannot tell which memories are reviewed. ${error.message}`] };
  }
}

/** Those of the root's paths whose text is the same on the base. */
export function reviewedPaths(root: Root, base: Base | undefined, paths: readonly string[]): Set<string> {
  if (base === undefined) return new Set();
  const onDisk = folderTree(root.dir);
  const onBase = readBlobs(
    root.project,
    paths.map((path) => `${base.commit}:${projectPath(root, path)}`),
  );
  return new Set(paths.filter((path, index) => isSameText(onDisk.read(path), onBase[index])));
}

/** Git may change line ends on checkout, and an editor the encoding; neither changes what an agent reads. */
export function isSameText(first: Buffer | undefined, second: Buffer | undefined): boolean {
  if (first === undefined || second === undefined) return false;
  try {
    return first.equals(second) || toLf(decodeText(first, "")) === toLf(decodeText(second, ""));
  } catch {
    return false;
  }
}
