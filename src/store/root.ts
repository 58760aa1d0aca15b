import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { ifPossible, MemrepoError } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { LIMITS } from "../text/limits.js";
import { readIfPresent, relativePath, resolveInside } from "../text/paths.js";
import type { ProgressListener } from "../text/progress.js";
import { type GitLocation, locateGit, mainWorkTree } from "./git/locate.js";
import { CONFIG_FILE, DEFAULT_ROOT, FORMAT_1_FILES } from "./layout.js";
import { leftBehindMark, listPrivateFiles, notePlaces, readPlaces } from "./private.js";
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
    const stuck = await (await import("./migrate.js")).migrate(root, formerDirs);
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
