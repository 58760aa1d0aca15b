import { decodeText, toLf } from "../text/encoding.js";
import { MemrepoError } from "../text/errors.js";
import { type Base, findBase } from "./git/base.js";
import { blobId, listCommit, readBlobs } from "./git/objects.js";
import { CONFIG_FILE } from "./layout.js";
import { projectPath, type Root } from "./root.js";
import type { Settings } from "./settings/definitions.js";
import { resolveSettings } from "./settings/resolve.js";
import { folderTree } from "./tree.js";
import type { View } from "./view.js";

/** More might not fit on a command line. */
const MOST_NAMED_PATHS = 200;

/** Work must go on without a base, so a failure to find one is only a warning. */
export function findReviewedBase(
  root: Root,
  named: string = root.settings.base,
  warnings: string[] = [],
): Base | undefined {
  try {
    return root.git && findBase(root.project, named);
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Cannot tell which memories are reviewed. ${error.message}`);
    return undefined;
  }
}

/** The settings as they would be with a commit's config.yaml. */
export async function settingsAt(root: Root, base: Pick<Base, "commit"> | undefined): Promise<Settings | undefined> {
  if (base === undefined) return undefined;
  const [config] = readBlobs(root.project, [`${base.commit}:${projectPath(root, CONFIG_FILE)}`]);
  return (await resolveSettings(config, root.mainProject)).settings;
}

/** Those of some paths, relative to the root, whose text is the same on the base. */
export function reviewedPaths(root: View, paths: readonly string[]): Set<string> {
  const base = root.base();
  if (base === undefined) return new Set();
  if (root.overrides) return new Set(paths);
  if (paths.length === 0) return new Set();
  // One listing, not a look-up for each path: every look-up would read its whole folder again.
  const files = new Map(paths.map((path) => [projectPath(root, path), path]));
  const onBase = listCommit(root.project, base.commit, files.size > MOST_NAMED_PATHS ? [] : [...files.keys()]).filter(
    ({ path }) => files.has(path),
  );
  const project = folderTree(root.project);
  const differing = onBase.filter(({ path, object }) => blobId(project.read(path), object.length) !== object);
  const blobs = readBlobs(
    root.project,
    differing.map(({ object }) => object),
  );
  const changed = differing.filter(({ path }, index) => !isSameText(project.read(path), blobs[index]));
  return new Set(onBase.flatMap((entry) => (changed.includes(entry) ? [] : (files.get(entry.path) ?? []))));
}

/** Git may change line ends on checkout, and an editor the encoding; neither changes what an agent reads. */
export function isSameText(first: Buffer | undefined, second: Buffer | undefined): boolean {
  if (first === undefined || second === undefined) return first === second;
  try {
    return first.equals(second) || toLf(decodeText(first, "")) === toLf(decodeText(second, ""));
  } catch {
    return false;
  }
}
