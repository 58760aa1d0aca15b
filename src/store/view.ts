import { relativePath } from "../text/paths.js";
import type { Base } from "./git/base.js";
import { changedFiles } from "./git/changes.js";
import { locateGit } from "./git/locate.js";
import { readFilesAt } from "./git/objects.js";
import { MEMORIES } from "./layout.js";
import { findExtended, findOrigins, type Origin, USER_ORIGIN } from "./origins.js";
import { rememberedBase, settingsAt } from "./reviewed.js";
import { projectPath, type Root } from "./root.js";
import { folderTree, type Overrides } from "./tree.js";
import { findStrictBase } from "./trust.js";

/** Starts the warning that names the files which are held back. */
export const HELD_BACK = "trust is reviewed, so these are read as on the base, not as here";
const MOST_NAMED = 20;

/** A root as readers may see it. Every reader takes its memories from one, so none can get round `trust`. */
export interface View extends Root {
  /** The reviewed branch; undefined outside git and before the first commit. Asking git takes time, so it is found on first use. */
  base(): Base | undefined;
  /** Set under `trust: reviewed`: the base's version of every file under `memories/` that differs here. */
  overrides?: Overrides | undefined;
  /** The other roots to read. */
  origins: Origin[];
  warnings: string[];
}

/** Throws when trust is reviewed and the base cannot be read. */
export async function openView(root: Root): Promise<View> {
  const strictBase = await findStrictBase(root);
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
  return { ...root, base, origins: await markReviewed(root, base, found.origins), warnings };
}

/** What every teammate would read if the working tree were merged. */
export function viewAsMerged(root: Root): View {
  return { ...root, base: () => undefined, ...findExtended(root) };
}

/** Under `trust: reviewed`, the commit from which the project's own files are read. */
export function trustedCommit(view: View): string | undefined {
  return view.overrides && view.base()?.commit;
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

  return { ...root, base: () => base, overrides, origins, warnings };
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
