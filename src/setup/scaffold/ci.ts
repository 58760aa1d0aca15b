import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { forgeNameOf, readRepository } from "../../review/forge/locate.js";
import { findBase } from "../../store/git/base.js";
import { findRemote } from "../../store/git/remote.js";
import { tryGit } from "../../store/git/run.js";
import { CONFIG_FILE, DEFAULT_ROOT, LAYER_FOLDERS, POLICY_FILE } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { Plan } from "../../store/write/plan.js";
import { ifPossible, MemrepoError } from "../../text/errors.js";
import { slugify } from "../../text/headline.js";
import { LIMITS } from "../../text/limits.js";
import { fillTemplate } from "../../text/lines.js";
import { packagePath, packageVersion, readPackageFile } from "../../text/package-files.js";
import { readIfPresent, resolveInside } from "../../text/paths.js";

const ACTION_FOLDER = ".github/actions/memrepo";
const GITLAB_FOLDER = ".gitlab/memrepo";
// A tag or a branch can be moved; only a whole commit id pins the code.
const PINNED_SOURCE = /^\w[\w-]*\/[\w.-]+@[0-9a-f]{40}$/;

/** Paths are relative to the project. */
export interface CiResult {
  created: string[];
  kept: string[];
  /** Lines to add to CODEOWNERS, once the owner is filled in. */
  codeowners: string[];
}

type Content = Buffer | string;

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
  const copy = source || !isOurs ? [] : actionFiles();
  const files = new Map<string, Content>([[workflow, renderWorkflow(action, folder, mainBranch(root))], ...copy]);
  const guarded = copy.length > 0 ? [workflow, `${ACTION_FOLDER}/`] : [workflow];
  return {
    ...planFiles(root, files, guarded),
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
  const values = { folder: GITLAB_FOLDER, root: JSON.stringify(projectPath(root, "") || ".") };
  const files = new Map<string, Content>([
    [".gitlab-ci.yml", fillTemplate(readPackageFile("templates/ci/gitlab-pipeline.yml"), { job })],
    [job, fillTemplate(readPackageFile("templates/ci/gitlab.yml"), values)],
    ...packageFiles(GITLAB_FOLDER),
  ]);
  const isIncluded =
    readIfPresent(resolveInside(root.project, ".gitlab-ci.yml"), LIMITS.anyFileBytes)?.includes(job) ?? true;
  const warnings = isIncluded ? [] : [`To run the job, add this to .gitlab-ci.yml: include: [{ local: ${job} }]`];
  return { ...planFiles(root, files, [`${GITLAB_FOLDER}/`]), warnings };
}

function planFiles(root: Root, files: ReadonlyMap<string, Content>, guarded: string[]): { plan: Plan; ci: CiResult } {
  const { plan, ...paths } = planMissing(root, "project", files);
  const inRoot = [
    `${projectPath(root, LAYER_FOLDERS.core)}/`,
    projectPath(root, CONFIG_FILE),
    projectPath(root, POLICY_FILE),
  ];
  const codeowners = [...inRoot, ...guarded].map((path) => `/${path.replaceAll(" ", "\\ ")} @OWNER`);
  return { plan, ci: { ...paths, codeowners } };
}

/** Creates the files that are not there, and keeps the others as they are. */
export function planMissing(
  root: Root,
  place: "root" | "project",
  files: ReadonlyMap<string, Content>,
): { plan: Plan; created: string[]; kept: string[] } {
  const kept = [...files.keys()].filter((path) => existsSync(join(place === "root" ? root.dir : root.project, path)));
  const missing = [...files].filter(([path]) => !kept.includes(path));
  const plan = missing.map(([path, content]) => ({ place, path, before: undefined, after: Buffer.from(content) }));
  return { plan, created: plan.map(({ path }) => path), kept };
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

function actionFiles(): Array<[string, Content]> {
  const action = fillTemplate(readPackageFile("templates/ci/action.yml"), { version: packageVersion() });
  return [[`${ACTION_FOLDER}/action.yml`, action], ...packageFiles(ACTION_FOLDER)];
}

function packageFiles(folder: string): Array<[string, Content]> {
  return [
    [`${folder}/memrepo.tgz`, packSelf()],
    // Many projects ignore archives, or send them to Git LFS, which a checkout does not fetch.
    [`${folder}/.gitignore`, "!memrepo.tgz\n"],
    [`${folder}/.gitattributes`, "memrepo.tgz binary -filter\n"],
  ];
}

const COMMAND = "dist/cli/memrepo.cjs";
const PACKED_FILES = ["package.json", "LICENSE", "dist/THIRD-PARTY-NOTICES.md"];
const PACKED_FOLDERS = ["checks", "dist/cli", "dist/engine", "dist/report", "schemas", "templates"];

/**
 * The running memrepo's command line as a gzipped tar, with no dates or owners in it.
 * Not `npm pack`, which may be absent, and which runs a `prepare` script that an installed copy lacks.
 */
function packSelf(): Buffer {
  const tree = folderTree(packagePath(""));
  const paths = [...PACKED_FILES, ...PACKED_FOLDERS.flatMap((folder) => tree.list(folder).files)];
  if (!paths.includes(COMMAND)) {
    throw new MemrepoError("not-built", `This memrepo has no ${COMMAND} to copy. Build it, or give --ci-source.`);
  }
  const attrs = { mode: "644", uid: 0, gid: 0, mtime: 0 };
  const files = paths.map((path) => ({ name: `package/${path}`, data: readFileSync(packagePath(path)), attrs }));
  // A tar ends with two empty blocks, and nanotar leaves only as many as its padding happens to give.
  return gzipSync(Buffer.concat([createTar(files), Buffer.alloc(1024)]), { level: 9 });
}
