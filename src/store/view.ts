import { readFileSync } from "node:fs";
import { ifPossible } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { relativePath } from "../text/paths.js";
import { type Base, newestBase } from "./git/base.js";
import { changedFiles, changedOnBase } from "./git/changes.js";
import { locateGit, readHead } from "./git/locate.js";
import { blobId, listCommit, readBlobs, readFilesAt } from "./git/objects.js";
import { MEMORIES, USER_ORIGIN } from "./layout.js";
import { findExtended, findOrigins, type Origin } from "./origins.js";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile, privateFile } from "./private/places.js";
import { findReviewedBase, isSameText, settingsAt, stampBase } from "./reviewed.js";
import { projectPath, type Root } from "./root.js";
import { folderTree, type Overrides } from "./tree.js";
import { findStrictBase } from "./trust.js";
import { writeWholeFile } from "./write/whole-file.js";

/** Starts the warning that names the files which are held back. */
export const HELD_BACK = "trust is reviewed, so these are read as on the base, not as here";
const MOST_NAMED = 20;

/** A root as readers may see it. Every reader takes its memories from one, so none can get round `trust`. */
export interface View extends Root {
  /** The reviewed branch; undefined outside git and before the first commit. Asking git takes time, so it is found on first use. */
  base(): Base | undefined;
  /** `trust: reviewed` holds. */
  isStrict?: boolean;
  /** The base's version of some files under `memories/`: those that only it has changed or, if `isStrict`, all that differ here. */
  overrides?: Overrides | undefined;
  /** The other roots to read. */
  origins: Origin[];
  warnings: string[];
}

/** Throws when trust is reviewed and the base cannot be read. Writers keep to the working tree, and so do not follow the base. */
export async function openView(root: Root, { followsBase = true } = {}): Promise<View> {
  const strictBase = newestBase(root.project, await findStrictBase(root), true);
  if (strictBase) return strictView(root, strictBase);
  const found = findOrigins(root);
  const { warnings } = found;
  if (root.settings.trust === "reviewed")
    warnings.push("trust is reviewed, but with no commit to compare with, everything loads.");
  let known: { base: Base | undefined } | undefined;
  const base = (): Base | undefined => {
    known ??= { base: rememberedBase(root, warnings) };
    return known.base;
  };
  const overrides = followsBase ? mergedSinceFork(root) : undefined;
  return { ...root, base, overrides, origins: await markReviewed(root, base, found.origins), warnings };
}

/** What every teammate would read if the working tree were merged. */
export function viewAsMerged(root: Root): View {
  return { ...root, base: () => undefined, ...findExtended(root) };
}

/** Under `trust: reviewed`, the commit from which the project's own files are read. */
export function trustedCommit(view: View): string | undefined {
  return view.isStrict ? view.base()?.commit : undefined;
}

/** A tracked file of the project, such as the hand-off note. */
export function readProjectFile(view: View, path: string): Buffer | undefined {
  const commit = trustedCommit(view);
  return commit ? readFilesAt(view.project, commit, [path])[0] : folderTree(view.project).read(path);
}

async function strictView(root: Root, base: Base): Promise<View> {
  const overrides = versionsOnBase(root, base);
  const named = [...overrides.keys()].slice(0, MOST_NAMED).join(", ") + (overrides.size > MOST_NAMED ? ", …" : "");
  const warnings = overrides.size > 0 ? [`${HELD_BACK}: ${named}`] : [];

  const listed = (await settingsAt(root, base))?.extends ?? [];
  const found = findOrigins({ ...root, settings: { ...root.settings, extends: listed } });
  const marked = await markReviewed(root, () => base, found.origins);
  const origins = marked.filter(({ name, reviewed }) => reviewed || name === USER_ORIGIN);
  warnings.push(...found.warnings);
  for (const { name } of marked.filter((origin) => !origins.includes(origin)))
    warnings.push(`trust is reviewed, so ${name} is left out: it differs from ${base.name}.`);
  const added = root.settings.extends.filter((name) => !listed.includes(name));
  if (added.length > 0) warnings.push(`${HELD_BACK}: extends, so ${added.join(", ")} is left out`);

  return { ...root, base: () => base, isStrict: true, overrides, origins, warnings };
}

/** An extended root is reviewed when the base lists it and has the same files. */
async function markReviewed(root: Root, findBase: () => Base | undefined, origins: Origin[]): Promise<Origin[]> {
  const base = origins.some(({ name }) => name !== USER_ORIGIN) ? findBase() : undefined;
  if (!base) return origins;
  const listed = (await settingsAt(root, base))?.extends ?? [];
  return origins.map((origin) => ({
    ...origin,
    reviewed: listed.includes(origin.name) && isUnchanged(root, base, origin),
  }));
}

function isUnchanged({ project }: Root, { commit }: Base, { dir }: Origin): boolean {
  // Git sees a submodule only as a whole.
  const top = locateGit(dir)?.workTree;
  const within = relativePath(project, top && top !== project ? top : dir);
  return changedFiles(project, commit, { within }).length === 0;
}

function versionsOnBase(root: Root, { commit }: Base): Overrides {
  const changed = changedFiles(root.project, commit, { within: projectPath(root, MEMORIES), withIgnored: true });
  const blobs = readFilesAt(root.project, commit, changed);
  return new Map(changed.map((path, index) => [relativePath(root.dir, `${root.project}/${path}`), blobs[index]]));
}

/** What a merge of the base would bring: its version of each memory that is still here as it was at the fork point. */
function mergedSinceFork(root: Root): Overrides | undefined {
  const base = root.git && rememberedBase(root, []);
  const head = base && root.git && readHead(root.git);
  if (!base || !head || head === base.commit) return undefined;
  const answer = untilBaseMoves(root, `merged-${shortHash(root.dir, 8)}`, [head, base.commit], () => {
    const { fork, paths } = changedOnBase(root.project, base, projectPath(root, MEMORIES));
    const versions = [fork, base.commit].map((commit) => readFilesAt(root.project, commit, paths));
    const inRoot = paths.map((path) => relativePath(root.dir, `${root.project}/${path}`));
    return JSON.stringify(inRoot.map((path, at) => [path, ...versions.map((blobs) => blobs[at]?.toString("base64"))]));
  });
  const tree = folderTree(root.dir);
  const overrides = new Map<string, Buffer | undefined>();
  for (const [path, ...texts] of JSON.parse(answer) as Array<[string, string | null, string | null]>) {
    const [atFork, onBase] = texts.map((text) => (text === null ? undefined : Buffer.from(text, "base64")));
    if (ifPossible(() => isSameText(tree.read(path), atFork))) overrides.set(path, onBase);
  }
  return overrides;
}

/** Each path costs a pass over the kept listing, so for more than this, asking git is quicker. */
const MOST_SEARCHED = 200;
/** Closes a kept answer, so that one which was cut short is not believed. */
const END = "\nend\n";

/** Those of some paths, relative to the root, whose text is the same on the base. */
export function reviewedPaths(root: View, paths: readonly string[]): Set<string> {
  const base = root.base();
  if (base === undefined) return new Set();
  if (root.isStrict || paths.length === 0) return new Set(paths);
  const files = new Map(paths.map((path) => [projectPath(root, path), path]));
  const onBase = objectsOn(root, base, [...files.keys()]);
  const project = folderTree(root.project);
  const differing = onBase.filter(
    ({ path, object }) =>
      !root.overrides?.has(files.get(path) ?? "") && blobId(project.read(path), object.length) !== object,
  );
  const objects = differing.map(({ object }) => object);
  const blobs = readBlobs(root.project, objects);
  const changed = differing.filter(({ path }, index) => !isSameText(project.read(path), blobs[index]));
  return new Set(onBase.flatMap((entry) => (changed.includes(entry) ? [] : (files.get(entry.path) ?? []))));
}

/** The object ids that some of the project's files have on the base. */
function objectsOn(root: Root, { commit }: Base, paths: readonly string[]): Array<{ path: string; object: string }> {
  if (paths.length > MOST_SEARCHED) {
    const wanted = new Set(paths);
    return listCommit(root.project, commit, []).filter(({ path }) => wanted.has(path));
  }
  const list = (name: string, within: string[]): string =>
    untilBaseMoves(root, name, [commit, ...within], () =>
      listCommit(root.project, commit, within)
        .map(({ path, object }) => `\0${path}\0${object}\n`)
        .join(""),
    );
  const folder = projectPath(root, MEMORIES);
  const others = paths.filter((path) => !path.startsWith(`${folder}/`));
  const listing = list("base-memories", [folder]) + (others.length > 0 ? list("base-files", others) : "");
  return paths.flatMap((path) => {
    const at = listing.indexOf(`\0${path}\0`);
    const start = at + path.length + 2;
    return at < 0 ? [] : { path, object: listing.slice(start, listing.indexOf("\n", start)) };
  });
}

/** The newest base. It starts no process while the base stays where it is. */
function rememberedBase(root: Root, warnings: string[]): Base | undefined {
  const answer = untilBaseMoves(root, "base", [], () => {
    const known = warnings.length;
    const base = newestBase(root.project, findReviewedBase(root, root.settings.base, warnings));
    return warnings.length > known ? "" : JSON.stringify(base ?? null);
  });
  return JSON.parse(answer || "null") ?? undefined;
}

/**
 * Keeps an answer of git's, since asking takes a fifth of a hook's time. An empty one may be a failure, and is not kept.
 * A clone cannot bring a forged answer: the first line holds the inodes and times of git's own files.
 */
function untilBaseMoves(root: Root, name: string, question: string[], ask: () => string): string {
  const stamp = root.git && stampBase(root, root.git.commonDir);
  if (stamp === undefined) return ask();
  const [path, head] = [cachePath(name), `${stamp}${JSON.stringify(question)}\n`];
  const stored = ifPossible(() => readFileSync(privateFile(root, path), "utf8")) ?? "";
  if (stored.startsWith(head) && stored.endsWith(END)) return stored.slice(head.length, -END.length);
  const answer = ask();
  if (answer !== "")
    ifPossible(() => writeWholeFile(preparePrivateFile(root, path), head + answer + END, PRIVATE_FILE_MODE));
  return answer;
}
