import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { isInside, readIfPresent, resolveInside } from "../../text/paths.js";
import type { GitLocation } from "../git/locate.js";
import { CONFIG_FILE, isPrivatePath, LAYER_FOLDERS, PERSONAL, PRIVATE_FOLDERS, SIDECAR } from "../layout.js";
import type { Root } from "../root.js";
import { folderTree } from "../tree.js";

export const PRIVATE_FILE_MODE = 0o600;

/** The path, in the private folder, of a record: something that cannot be made again, such as an open brief. */
export function recordPath(name: string): string {
  return `${LAYER_FOLDERS.sessions}/${name}`;
}

/** The path, in the private folder, of a cache. Deleting one changes no answer. */
export function cachePath(name: string): string {
  return `${SIDECAR}/cache/${name}`;
}

/** Where a private file is, for reading. `path` is such as `memory-sidecar/evidence/a.jsonl`. */
export function privateFile(root: Root, path: string): string {
  return resolveInside(root.privateDir, path);
}

/** Call before every private write: makes the file's folder, and says where the file is. */
export function preparePrivateFile(root: Root, path: string): string {
  const file = privateFile(root, path);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  if (root.git && isInside(root.git.commonDir, root.privateDir)) return file;
  // A folder that the user chose may lie in some work tree, and a root from format 1 does not ignore the caches.
  if ((root.settings.privateDir && !existsSync(join(root.privateDir, CONFIG_FILE))) || path.startsWith(cachePath(""))) {
    const ignore = privateFile(root, path.startsWith(cachePath("")) ? cachePath(".gitignore") : ".gitignore");
    if (!statSync(ignore, { throwIfNoEntry: false })?.size) writeFileSync(ignore, "*\n");
  }
  return file;
}

/** The object in a private JSON file. One that is missing or damaged is empty. */
export function parseStored(bytes: Buffer | undefined): Record<string, unknown> {
  try {
    return Object(JSON.parse(String(bytes)));
  } catch {
    return {};
  }
}

/** Where a write is recorded until it is complete. In git it lies in git's own folder, which no clone can fill. */
export function journalFile(root: Root): string {
  if (!root.git) return join(root.privateDir, SIDECAR, "indexes", "journal.json");
  const rootName = encodeURIComponent(root.dir.slice(root.project.length + 1));
  return join(root.git.gitDir, "memrepo", `journal-${rootName.slice(-120)}.json`);
}

/** The files in a folder's private layers. Every command asks this of the root, so none costs only a few looks. */
export function listPrivateFiles(dir: string): string[] {
  const isUsed = (folder: string): boolean =>
    existsSync(join(dir, folder)) &&
    ifPossible(() => readdirSync(join(dir, folder)).some((name) => name !== "README.md")) === true;
  return PRIVATE_FOLDERS.filter(isUsed)
    .flatMap((folder) => ifPossible(() => folderTree(dir).list(folder).files) ?? [])
    .filter(isPrivatePath);
}

/** An empty file that says: these very files were looked at, and must stay in that former place. */
export function leftBehindMark(former: string, paths: readonly string[]): string {
  return cachePath(`left-behind/${shortHash([former, ...paths].join("\0"), 16)}`);
}

/** The user's settings name a project by its path, and so does the folder of `privateDir`. This lets both follow a move. */
interface Places {
  /** The project's paths, the latest last. */
  projects: string[];
  /** The inode of git's folder, which a move keeps and a copy does not. */
  inode: number;
  /** For each root of the project, the folder that `privateDir` last gave it. */
  privateDirs: Record<string, string>;
}

function placesFile({ commonDir }: GitLocation): string {
  return join(commonDir, "memrepo", "places.json");
}

/** Undefined for a copy of a project that is still in its place. */
export function readPlaces(git: GitLocation | undefined, project: string): Places | undefined {
  if (!git || !existsSync(placesFile(git))) return undefined;
  const { projects, inode, privateDirs }: Partial<Places> = parseStored(
    ifPossible(() => readIfPresent(placesFile(git))),
  );
  if (!Array.isArray(projects) || inode === undefined || !privateDirs) return undefined;
  const last = projects.at(-1) ?? "";
  const isOurs = last === project || inode === statSync(git.commonDir).ino || !existsSync(last);
  return isOurs ? { projects, inode, privateDirs } : undefined;
}

/** Notes where the project and the private state of its root `name` are now. */
export function notePlaces({ git, mainProject, privateDir, settings }: Root, name: string, known?: Places): void {
  const place = settings.privateDir ? privateDir : "";
  if (!git || (known?.privateDirs[name] === place && known.projects.at(-1) === mainProject)) return;
  const places: Places = {
    projects: [...(known?.projects ?? []).filter((path) => path !== mainProject), mainProject],
    inode: statSync(git.commonDir).ino,
    privateDirs: { ...known?.privateDirs, [name]: place },
  };
  mkdirSync(dirname(placesFile(git)), { recursive: true, mode: 0o700 });
  writeFileSync(placesFile(git), JSON.stringify(places));
}

export const PERSONA_FOLDER = `${PERSONAL}/persona`;
export const LOGS_FOLDER = `${PERSONAL}/logs`;
const REVIEWS_FOLDER = `${PERSONAL}/reviews`;
const PATTERNS_FOLDER = `${PERSONAL}/patterns`;

/** The track's pages are for the user to read. They repeat what was said, and are not statements of their own. */
export function isTrackPath(path: string): boolean {
  return [LOGS_FOLDER, REVIEWS_FOLDER, PATTERNS_FOLDER].some((folder) => path.startsWith(`${folder}/`));
}

/** For a file of personal memory. One that was typed into the folder needs no header. */
export function isPersonaEntry({ path, type }: { path: string; type?: string | undefined }): boolean {
  return type === "persona" || path.startsWith(`${PERSONA_FOLDER}/`);
}
