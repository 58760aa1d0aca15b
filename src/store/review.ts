import { decodeText, toLf } from "../text/encoding.js";
import { MemrepoError } from "../text/errors.js";
import { relativePath } from "../text/paths.js";
import { type Base, findBase, requireBase, resolveCommit } from "./git/base.js";
import { changedFiles } from "./git/changes.js";
import { locateGit } from "./git/locate.js";
import { blobId, listCommit, readBlobs } from "./git/objects.js";
import { CONFIG_FILE, MEMORIES } from "./layout.js";
import { findOrigins, type Origin, USER_ORIGIN } from "./origins.js";
import { projectPath, type Root } from "./root.js";
import type { Settings } from "./settings/definitions.js";
import { resolveSettings } from "./settings/resolve.js";
import { folderTree, type Overrides } from "./tree.js";

/** More might not fit on a command line. */
const MOST_NAMED_PATHS = 200;

export interface Review {
  /** Undefined outside git and before the first commit, where nothing can have been reviewed. */
  base: Base | undefined;
  /** Under `trust: reviewed`: the base's version of every file under `memories/` that differs here. */
  overrides?: Overrides;
  /** The other roots to read. */
  origins?: Origin[];
  warnings: string[];
}

/** Reading must go on without a base, so a failure to find one is a warning. */
export function findReview(root: Root, named: string = root.settings.base): Review {
  try {
    return { base: root.git && findBase(root.project, named), warnings: [] };
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    return { base: undefined, warnings: [`Cannot tell which memories are reviewed. ${error.message}`] };
  }
}

/** What may be read: the base, its `trust` setting applied, and the other roots. */
export async function readTrust(root: Root): Promise<Review> {
  const review = await applyTrust(root);
  const found = findOrigins(root);
  const { base, overrides } = review;
  const listed = found.origins.some(({ name }) => name !== USER_ORIGIN) ? (await settingsAt(root, base))?.extends : [];
  const origins = found.origins.map((origin) => ({
    ...origin,
    reviewed: base && listed?.includes(origin.name) && isUnchanged(root, base, origin),
  }));
  const heldBack = origins.filter(({ name, reviewed }) => overrides && !reviewed && name !== USER_ORIGIN);
  const notices = heldBack.map(
    ({ name }) => `trust is reviewed, so ${name} is left out: it differs from ${base?.name}.`,
  );
  const warnings = [...review.warnings, ...found.warnings, ...notices];
  return { ...review, origins: origins.filter((origin) => !heldBack.includes(origin)), warnings };
}

function isUnchanged({ project }: Root, { commit }: Base, { dir }: Origin): boolean {
  // Git sees a submodule only as a whole.
  const top = locateGit(dir)?.workTree;
  return (
    changedFiles(project, commit, { within: relativePath(project, top && top !== project ? top : dir) }).length === 0
  );
}

/** A branch can tighten the base's `trust` setting, but not loosen it. */
async function applyTrust(root: Root): Promise<Review> {
  let review = findReview(root);
  let named = root.settings.base;
  let isStrict = root.settings.trust === "reviewed";
  // A branch could name itself as the base, so the default branch is asked what the base is.
  const usual = root.settingSources.base === "project" ? findReview(root, "") : review;
  const ofUsual = await settingsAt(root, usual.base);
  if (ofUsual?.trust === "reviewed") {
    isStrict = true;
    named = ofUsual.base;
    review = named === root.settings.base ? review : findReview(root, named);
  } else if (usual !== review && (await settingsAt(root, review.base))?.trust === "reviewed") isStrict = true;

  if (!isStrict) return review;
  if (review.base === undefined && !(root.git && resolveCommit(root.project, "HEAD"))) {
    return { base: undefined, warnings: ["trust is reviewed, but with no commit to compare with, everything loads."] };
  }
  const base = review.base ?? requireBase(root.project, named);
  const overrides = versionsOnBase(root, base);
  const heldBack = `trust is reviewed, so these are as on ${base.name}, not as here: ${[...overrides.keys()].slice(0, 20).join(", ")}`;
  return { base, overrides, warnings: overrides.size === 0 ? [] : [overrides.size > 20 ? `${heldBack}, …` : heldBack] };
}

/** The settings as they would be with a commit's config.yaml. */
export async function settingsAt(root: Root, base: Pick<Base, "commit"> | undefined): Promise<Settings | undefined> {
  if (base === undefined) return undefined;
  const [config] = readBlobs(root.project, [`${base.commit}:${projectPath(root, CONFIG_FILE)}`]);
  return (await resolveSettings(config, root.mainProject)).settings;
}

function versionsOnBase(root: Root, { commit }: Base): Overrides {
  const changed = changedFiles(root.project, commit, { within: projectPath(root, MEMORIES), withIgnored: true });
  const blobs = readBlobs(
    root.project,
    changed.map((path) => `${commit}:${path}`),
  );
  return new Map(changed.map((path, index) => [relativePath(root.dir, `${root.project}/${path}`), blobs[index]]));
}

/** Those of some paths, relative to the root, whose text is the same on the base. */
export function reviewedPaths(root: Root, { base, overrides }: Review, paths: readonly string[]): Set<string> {
  if (base === undefined) return new Set();
  if (overrides) return new Set(paths);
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
