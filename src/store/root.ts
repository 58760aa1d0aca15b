import { basename, dirname, isAbsolute, join } from "node:path";
import { ifPossible, MemrepoError } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { LIMITS } from "../text/limits.js";
import { readIfPresent, relativePath, resolveInside } from "../text/paths.js";
import type { ProgressListener } from "../text/progress.js";
import { type GitLocation, locateGit, mainWorkTree } from "./git/locate.js";
import { CONFIG_FILE, DEFAULT_ROOT } from "./layout.js";
import { followMoves, readPlaces } from "./moves.js";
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
  /** Holds the private parts of `memory-sidecar/` and `personal_memory/`. Usually `dir` itself. */
  privateDir: string;
  git: GitLocation | undefined;
  settings: Settings;
  settingSources: ResolvedSettings["sources"];
  settingProblems: SettingProblem[];
}

/** Reads the root's surroundings and settings. Faulty settings are listed, not thrown. */
export async function readRoot(dir: string): Promise<Root> {
  const git = locateGit(dir);
  const project = git?.workTree ?? (basename(dir) === DEFAULT_ROOT ? dirname(dir) : dir);
  const mainProject = git ? (mainWorkTree(git) ?? join(git.commonDir, "memrepo")) : project;
  const config = readIfPresent(resolveInside(dir, CONFIG_FILE), LIMITS.anyFileBytes);
  const { settings, sources, problems } = await resolveSettings(config, mainProject);
  const sharedDir = mainProject === project ? dir : resolveInside(mainProject, relativePath(project, dir));
  const privateDir = settings.privateDir ? movedPrivateDir(settings.privateDir, mainProject, sharedDir) : sharedDir;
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
  const places = readPlaces(git, mainProject);
  // A setting that cannot be read must not send the state back to its usual place.
  const mayMove = problems.every(({ severity }) => severity !== "error");
  if (mayMove && (places || Object.values(sources).includes("user") || settings.privateDir))
    ifPossible(() => followMoves(root, sharedDir, places));
  return root;
}

// One setting may serve many projects, so each gets a folder of its own.
function movedPrivateDir(setting: string, mainProject: string, sharedDir: string): string {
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
