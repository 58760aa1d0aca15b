import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { ignoredWarnings } from "../../store/git/changes.js";
import { locateGit } from "../../store/git/locate.js";
import {
  CONFIG_FILE,
  DEFAULT_ROOT,
  INDEX_FILE,
  MEMORIES,
  PRIVATE_FOLDERS,
  PROFILES,
  type Profile,
  SIDECAR,
} from "../../store/layout.js";
import { findExistingRoot, projectPath, readRoot } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { finishInterruptedWrite } from "../../store/write/lock.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { asList } from "../../text/list.js";
import { packagePath } from "../../text/package-files.js";
import { realPath, relativePath, resolveInside } from "../../text/paths.js";
import { toShellWord } from "../../text/shell.js";
import { type CiResult, planCi, planMissing } from "./ci.js";

export interface InitOptions {
  /** The folder to make a root. Default: `MEMREPO_ROOT`, else `.agent-memory` at the top of the project. */
  root?: string;
  /** Default: `full`. */
  profile?: Profile;
  /** Also write a GitHub workflow, or on GitLab a job, that checks the root. */
  ci?: boolean;
  /** `owner/repo@<commit>` of memrepo, for the workflow to use in place of a copy. Implies `ci`. */
  ciSource?: string;
  cwd?: string;
  dryRun?: boolean;
}

export interface InitResult {
  /** The absolute path of the root. */
  root: string;
  profile: Profile;
  written: boolean;
  created: string[];
  /** Files that were there already, and were left as they are. */
  kept: string[];
  /** With `ci`: the workflow's files. */
  ci?: CiResult;
  /** Commands to run next. */
  next: string[];
  warnings: string[];
}

export async function init(options: InitOptions): Promise<InitResult> {
  const cwd = options.cwd ?? process.cwd();
  const wantsCi = options.ci || options.ciSource !== undefined;
  const named = options.root ?? process.env.MEMREPO_ROOT;
  const dir = (wantsCi && !named && findExistingRoot(undefined, cwd)) || chooseFolder(named, cwd);
  if (!options.dryRun) await finishInterruptedWrite(await readRoot(dir));
  const root = await readRoot(dir);
  const configured = root.settingSources.profile && root.settings.profile;
  // A root in use only gets its workflow: a new config.yaml would change how it is judged.
  const isInUse = wantsCi && options.profile === undefined && existsSync(join(root.dir, INDEX_FILE));
  const fallback = isInUse ? root.settings.profile : "full";
  const profile = oneOf("profile", options.profile ?? configured ?? fallback, PROFILES);

  const files = isInUse ? new Map<string, string>() : scaffoldFiles(profile);
  const { plan, created, kept } = planMissing(root, "root", files);
  const workflow = wantsCi ? planCi(root, options.ciSource) : undefined;
  const changes = [...plan, ...(workflow?.plan ?? [])];
  if (!options.dryRun) await applyPlan(root, changes);

  const folders = [root.dir, ...asList(workflow?.plan.map(({ path }) => join(root.project, path.replace(/\/.*/, ""))))];
  const added = folders.map((folder) => toShellWord(relativePath(realPath(cwd) ?? cwd, folder) || "."));
  const commit = `git add ${added.join(" ")} && git commit -m "Add agent memory"`;
  const isFound = findExistingRoot(undefined, cwd) === root.dir || (options.dryRun && !named);
  const firstAdd = `memrepo add "A rule that every agent should know."${isFound ? "" : ` --root ${added[0]}`}`;
  const shared = [...[...files.keys()].map((path) => projectPath(root, path)), ...(workflow?.ci.created ?? [])];
  const warnings =
    configured && configured !== profile
      ? [`${CONFIG_FILE} still names the profile ${configured}; run "memrepo config set profile ${profile}".`]
      : [];
  return {
    root: root.dir,
    profile,
    written: !options.dryRun && changes.length > 0,
    created,
    kept,
    ...(workflow && { ci: workflow.ci }),
    next: [...(root.git && changes.length > 0 ? [commit] : []), firstAdd],
    warnings: [...warnings, ...(workflow?.warnings ?? []), ...ignoredWarnings(root, shared)],
  };
}

function chooseFolder(named: string | undefined, cwd: string): string {
  if (!named) return resolveInside(locateGit(resolve(cwd))?.workTree ?? cwd, DEFAULT_ROOT);
  const folder = realPath(resolve(cwd, named));
  if (folder === undefined)
    throw new MemrepoError("no-root", `${named} is a link that leads nowhere. Name a real folder.`);
  return folder;
}

function scaffoldFiles(profile: Profile): Map<string, string> {
  const templates = folderTree(packagePath("templates/root"));
  const isWanted = (path: string): boolean => profile === "full" || !path.startsWith(`${SIDECAR}/`);
  const paths = templates.list("").files.filter(isWanted);
  const files = new Map(paths.map((path) => [path, String(templates.read(path))]));
  files.set(CONFIG_FILE, String(files.get(CONFIG_FILE)).replace("profile: full", `profile: ${profile}`));
  // Not a template, because npm leaves .gitignore files out of a package.
  const ignored = [
    "# The team's, even where the project ignores such names as core or sessions.",
    `!/${MEMORIES}/**/`,
    `!/${SIDECAR}/*/`,
    "# Private state lies here outside git, and for older versions of memrepo.",
    ...PRIVATE_FOLDERS.map((folder) => `/${folder}/*`),
  ];
  return files.set(".gitignore", `${ignored.join("\n")}\n`);
}
