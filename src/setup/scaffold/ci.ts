import { existsSync } from "node:fs";
import { join } from "node:path";
import { forgeNameOf, readRepository } from "../../review/forge/locate.js";
import { findBase } from "../../store/git/base.js";
import { findRemote } from "../../store/git/remote.js";
import { tryGit } from "../../store/git/run.js";
import { CONFIG_FILE, DEFAULT_ROOT, LAYER_FOLDERS, POLICY_FILE } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import type { FileChange, Plan } from "../../store/write/plan.js";
import { ifPossible, MemrepoError } from "../../text/errors.js";
import { slugify } from "../../text/headline.js";
import { LIMITS } from "../../text/limits.js";
import { fillTemplate } from "../../text/lines.js";
import { packageVersion, readPackageFile } from "../../text/package-files.js";
import { readIfPresent, resolveInside } from "../../text/paths.js";
import { packSelf } from "./pack-self.js";

const ACTION_FOLDER = ".github/actions/memrepo";
// A tag or a branch can be moved; only a whole commit id pins the code.
const PINNED_SOURCE = /^\w[\w-]*\/[\w.-]+@[0-9a-f]{40}$/;

/** Paths are relative to the project. */
export interface CiResult {
  created: string[];
  kept: string[];
  /** Lines to add to CODEOWNERS, once the owner is filled in. */
  codeowners: string[];
}

const GITLAB_FOLDER = ".gitlab/memrepo";

/** The workflow and, unless `source` names memrepo's repository, an action that holds the running memrepo. */
export function planCi(root: Root, source: string | undefined): { plan: Plan; ci: CiResult; warnings: string[] } {
  if (!root.git) {
    throw new MemrepoError("no-git", `--ci needs a git repository around ${root.dir}. Run "git init" first.`);
  }
  if (source === undefined && isOnGitLab(root)) return planGitLab(root);
  if (source !== undefined && !PINNED_SOURCE.test(source)) {
    throw new MemrepoError(
      "invalid-option",
      `--ci-source "${source}" is not pinned. Write owner/repo@<commit>, with all 40 digits of the commit.`,
    );
  }
  const action = source ?? `./${ACTION_FOLDER}`;
  const folder = projectPath(root, "") || ".";
  const workflow = workflowPath(folder);
  const existing = readIfPresent(resolveInside(root.project, workflow), LIMITS.anyFileBytes);
  const isOurs = !existing || [`uses: ${action}`, folder].every((text) => existing.includes(text));
  const files = new Map([
    [workflow, Buffer.from(renderWorkflow(action, folder, mainBranch(root)))],
    ...(source || !isOurs ? [] : actionFiles()),
  ]);

  const guarded = [workflow, ...(source || !isOurs ? [] : [`${ACTION_FOLDER}/`])];
  return {
    ...planMissing(root, files, guarded),
    warnings: isOurs
      ? []
      : [`${workflow} exists and does not check ${folder} with ${action}. Move it aside to get a new one.`],
  };
}

function isOnGitLab(root: Root): boolean {
  const name = forgeNameOf(root, readRepository(ifPossible(() => findRemote(root.project, "").url) ?? ""));
  return name === "gitlab" || (name === undefined && existsSync(join(root.project, ".gitlab-ci.yml")));
}

/** A job to include, and the running memrepo beside it. A pipeline that exists is the team's to edit. */
function planGitLab(root: Root): ReturnType<typeof planCi> {
  const job = `${GITLAB_FOLDER}/job.yml`;
  const include = `include:\n  - local: ${job}\n`;
  const values = { folder: GITLAB_FOLDER, root: JSON.stringify(projectPath(root, "") || ".") };
  const files = new Map([
    [".gitlab-ci.yml", Buffer.from(include)],
    [job, Buffer.from(fillTemplate(readPackageFile("templates/ci/gitlab.yml"), values))],
    ...packageFiles(GITLAB_FOLDER),
  ]);
  const isIncluded =
    readIfPresent(resolveInside(root.project, ".gitlab-ci.yml"), LIMITS.anyFileBytes)?.includes(job) ?? true;
  const warnings = isIncluded ? [] : [`To run the job, add this to .gitlab-ci.yml: include: [{ local: ${job} }]`];
  return { ...planMissing(root, files, [`${GITLAB_FOLDER}/`]), warnings };
}

function planMissing(
  root: Root,
  files: ReadonlyMap<string, Buffer>,
  guarded: readonly string[],
): { plan: Plan; ci: CiResult } {
  const kept = [...files.keys()].filter((path) => existsSync(join(root.project, path)));
  const plan = [...files]
    .filter(([path]) => !kept.includes(path))
    .map(([path, after]): FileChange => ({ place: "project", path, before: undefined, after }));
  return { plan, ci: { created: plan.map(({ path }) => path), kept, codeowners: suggestCodeowners(root, guarded) } };
}

// A repository may hold several roots, each with a workflow of its own.
function workflowPath(folder: string): string {
  const suffix = folder === DEFAULT_ROOT ? "" : slugify(folder);
  return `.github/workflows/memrepo${suffix && `-${suffix}`}.yml`;
}

function renderWorkflow(action: string, folder: string, branch: string): string {
  return fillTemplate(readPackageFile("templates/ci/workflow.yml"), {
    action,
    root: toYamlText(folder),
    // These two have a meaning in a branch filter, and git allows them in a name.
    branch: toYamlText(branch.replace(/[+!]/g, "\\$&")),
  });
}

function mainBranch({ project, settings }: Root): string {
  const name = settings.base || findBase(project, undefined)?.name || tryGit(project, ["branch", "--show-current"]);
  return (name || "main").replace(/^(?:refs\/heads\/|(?:refs\/remotes\/)?origin\/)/, "");
}

function toYamlText(name: string): string {
  if (!/\$\{\{/.test(name)) return JSON.stringify(name);
  throw new MemrepoError("invalid-option", `GitHub would evaluate the name "${name}" as an expression. Rename it.`);
}

function actionFiles(): Array<[string, Buffer]> {
  const action = fillTemplate(readPackageFile("templates/ci/action.yml"), { version: packageVersion() });
  return [[`${ACTION_FOLDER}/action.yml`, Buffer.from(action)], ...packageFiles(ACTION_FOLDER)];
}

function packageFiles(folder: string): Array<[string, Buffer]> {
  const files = {
    "memrepo.tgz": packSelf(),
    // Many projects ignore archives, or send them to Git LFS, which a checkout does not fetch.
    ".gitignore": "!memrepo.tgz\n",
    ".gitattributes": "memrepo.tgz binary -filter\n",
  };
  return Object.entries(files).map(([name, content]) => [`${folder}/${name}`, Buffer.from(content)]);
}

function suggestCodeowners(root: Root, guarded: readonly string[]): string[] {
  const inRoot = [
    `${projectPath(root, LAYER_FOLDERS.core)}/`,
    projectPath(root, CONFIG_FILE),
    projectPath(root, POLICY_FILE),
  ];
  return [...inRoot, ...guarded].map((path) => `/${path.replaceAll(" ", "\\ ")} @OWNER`);
}
