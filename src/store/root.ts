import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, posix, resolve } from "node:path";
import { explainSystemError, ifPossible, MemrepoError } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { LIMITS } from "../text/limits.js";
import { isFolder, isInside, readIfPresent, realPath, relativePath, resolveInside } from "../text/paths.js";
import type { ProgressListener } from "../text/progress.js";
import { type GitLocation, locateGit, mainWorkTree } from "./git/locate.js";
import { CONFIG_FILE, DEFAULT_ROOT, FORMAT_1_FILES, INDEX_FILE, MEMORIES } from "./layout.js";
import { journalFile, leftBehindMark, listPrivateFiles, notePlaces, readPlaces } from "./private/places.js";
import type { Settings } from "./settings/definitions.js";
import {
  describeSettingProblem,
  expandHome,
  type ResolvedSettings,
  resolveSettings,
  type SettingProblem,
} from "./settings/resolve.js";

/** A memory root and its surroundings. All paths are absolute. */
export interface Root extends ProgressListener {
  dir: string;
  /** What `paths` and citations are relative to: the git work tree, else the folder around the root. */
  project: string;
  /** The project's main worktree, which names it in the user's settings. */
  mainProject: string;
  /** Holds the private `memory-sidecar/` and `personal_memory/`: `memrepo` in git's folder, or outside git `dir`. */
  privateDir: string;
  git: GitLocation | undefined;
  settings: Settings;
  settingSources: ResolvedSettings["sources"];
  settingProblems: SettingProblem[];
}

/** Reads the root's surroundings and settings, and brings its private state up to date. Faulty settings are listed, not thrown. */
export async function readRoot(dir: string): Promise<Root> {
  const git = locateGit(dir);
  const project = git?.workTree ?? (basename(dir) === DEFAULT_ROOT ? dirname(dir) : dir);
  const mainProject = git ? (mainWorkTree(git) ?? join(git.commonDir, "memrepo")) : project;
  const config = readIfPresent(resolveInside(dir, CONFIG_FILE), LIMITS.anyFileBytes);
  const { settings, sources, problems } = await resolveSettings(config, mainProject);
  const name = relativePath(project, dir);
  const sharedDir = mainProject === project ? dir : resolveInside(mainProject, name);
  const usualDir = git ? privateDirInGit(git, name) : dir;
  const privateDir = settings.privateDir ? chosenPrivateDir(settings.privateDir, mainProject, sharedDir) : usualDir;
  const root = {
    dir,
    project,
    mainProject,
    privateDir,
    git,
    settings,
    settingSources: sources,
    settingProblems: problems,
  };
  // A setting that cannot be read must not send the state back to its usual place.
  if (problems.some(({ severity }) => severity === "error")) return root;

  const places = readPlaces(git, mainProject);
  const formerDirs = [...new Set([places?.privateDirs[name] || usualDir, usualDir, sharedDir])].filter(
    (former) => former !== privateDir && hasFilesToTake(root, former),
  );
  if (formerDirs.length > 0 || Object.values(FORMAT_1_FILES).some((path) => existsSync(join(privateDir, path)))) {
    const stuck = await (await import("./private/migrate.js")).migrate(root, formerDirs);
    if (stuck) return { ...root, privateDir: stuck.readFrom };
  }
  if (places || Object.values(sources).includes("user") || settings.privateDir)
    ifPossible(() => notePlaces(root, name, places));
  return root;
}

/** Linked worktrees share git's folder, it moves with the project, and git neither commits nor cleans it. */
function privateDirInGit({ commonDir }: GitLocation, rootName: string): string {
  return join(commonDir, "memrepo", rootName === DEFAULT_ROOT ? "" : `root-${shortHash(rootName, 10)}`);
}

function hasFilesToTake({ privateDir }: Root, former: string): boolean {
  const paths = listPrivateFiles(former);
  return paths.length > 0 && !existsSync(join(privateDir, leftBehindMark(former, paths)));
}

// One setting may serve many projects, so each gets a folder of its own.
function chosenPrivateDir(setting: string, mainProject: string, sharedDir: string): string {
  const folder = expandHome(setting);
  return join(
    isAbsolute(folder) ? folder : join(mainProject, folder),
    `${basename(mainProject)}-${shortHash(sharedDir, 10)}`,
  );
}

export function assertUsableSettings({ settingProblems }: Root): void {
  const problem = settingProblems.find(({ severity }) => severity === "error");
  if (problem) throw new MemrepoError("invalid-config", describeSettingProblem(problem));
}

/** A path of the root, as git and the project know it. */
export function projectPath(root: Root, path: string): string {
  return relativePath(root.project, join(root.dir, path));
}

/** The real path of the root: the given folder, else `MEMREPO_ROOT`, else the nearest one at or above `cwd`. */
export function findRoot(given: string | undefined, cwd: string): string {
  const named = given ?? (process.env.MEMREPO_ROOT || undefined);
  if (named !== undefined) return checkNamedRoot(resolve(cwd, named), given === undefined ? "MEMREPO_ROOT" : "--root");

  const start = realpathSync.native(cwd);
  const top = locateGit(start)?.workTree;
  const home = realPath(homedir());
  for (let folder = start; ; folder = dirname(folder)) {
    // The root in the home folder is the user's own, not that of every project below it.
    if (folder === home && folder !== start) break;
    if (isFolder(join(folder, DEFAULT_ROOT))) return resolveInside(top ?? folder, join(folder, DEFAULT_ROOT));
    if (existsSync(join(folder, INDEX_FILE))) return folder;
    if (folder === top || folder === dirname(folder)) break;
  }
  throw new MemrepoError(
    "no-root",
    `No memory root in ${start} or above it in this project. Run "memrepo setup" or "memrepo init" to make one, or name one with --root.`,
  );
}

/** As `findRoot`, but undefined where there is none. */
export function findExistingRoot(given: string | undefined, cwd: string): string | undefined {
  try {
    return findRoot(given, cwd);
  } catch (error) {
    if (error instanceof MemrepoError && error.code === "no-root") return undefined;
    throw error;
  }
}

export function checkNamedRoot(folder: string, origin: string): string {
  if (isFolder(join(folder, MEMORIES))) return realpathSync.native(folder);
  if (isFolder(join(folder, DEFAULT_ROOT))) return resolveInside(folder, DEFAULT_ROOT);
  if (existsSync(join(folder, CONFIG_FILE))) return realpathSync.native(folder);
  const cause = existsSync(folder) ? `has no ${MEMORIES}/ folder` : "does not exist";
  throw new MemrepoError(
    "no-root",
    `${folder} (from ${origin}) ${cause}. Check the path, or make a root there with "memrepo init <folder>".`,
  );
}

/** A path or glob as someone typed it, made relative to the project with `/`. */
export function toProjectPath(root: Root, typed: string): string {
  if (typed.length > LIMITS.pathLength) {
    throw new MemrepoError(
      "invalid-option",
      `A path has ${typed.length} characters, over the limit of ${LIMITS.pathLength}. Give one path at a time.`,
    );
  }
  const relative = isAbsolute(typed) ? relativePath(root.project, realPath(typed) ?? typed) : typed;
  // A backslash before a glob character is an escape; elsewhere it is a Windows separator.
  const path = posix.normalize(relative.replace(/\\(?![[\](){}?])/g, "/"));
  if (path === ".." || path.startsWith("../")) {
    throw new MemrepoError(
      "outside-project",
      `${typed} is outside the project. Give a path relative to ${root.project}.`,
    );
  }
  return path;
}

/** One name for a file of the project that is also reached through a link. */
export function realName({ project }: Root, path: string): string {
  return relativePath(realPath(project) ?? project, resolveInside(project, path));
}

/** Whether a file of the project belongs to the memory root, which may be the project itself. */
export function isOfMemory(root: Root, file: string): boolean {
  return file.startsWith(`${projectPath(root, "") || MEMORIES}/`);
}

/** A path typed from a subfolder, where the project's top is what counts. */
export function misplacedPath({ project }: Root, path: string): string[] {
  const start = path.replace(/(?:^|\/)[^/*?{[]*[*?{[].*$/, "");
  const isFromHere = isInside(project, resolve(start)) && existsSync(resolve(start));
  if (!isFromHere || existsSync(join(project, start))) return [];
  const meant = relativePath(project, resolve(path));
  return [`--path is relative to the project, where there is no ${start}. Give ${meant} if you meant that.`];
}

/** Runs a step on the root as it is now, once any interrupted write is finished. */
export async function withRoot<Result>(
  dir: string,
  listener: ProgressListener,
  step: (root: Root) => Promise<Result>,
): Promise<Result> {
  try {
    const read = async (): Promise<Root> => ({ ...(await readRoot(dir)), ...listener });
    const root = await read();
    if (!existsSync(journalFile(root))) return await step(root);
    return await (await import("./write/lock.js")).afterInterruptedWrite(root, step, read);
  } catch (error) {
    throw explainSystemError(error);
  }
}
