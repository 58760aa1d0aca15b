import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { readIfPresent } from "../../text/paths.js";
import type { GitLocation } from "./locate.js";
import { git, tryGit } from "./run.js";

/** Where the reviewed branch is looked for, in order, when none is named. */
export const USUAL_BASES = [
  "refs/remotes/origin/HEAD",
  "refs/heads/main",
  "refs/heads/master",
  "refs/remotes/origin/main",
  "refs/remotes/origin/master",
  ...["trunk", "develop"].flatMap((name) => [`refs/heads/${name}`, `refs/remotes/origin/${name}`]),
];

/** The reviewed branch. */
export interface Base {
  /** As people say it: `main`, `origin/main`. */
  name: string;
  commit: string;
}

/** Git would run what follows as a regular expression, and a repository's config may name the base. */
const SEARCH_BY_MESSAGE = /^:|\^\{\//;

/** The named base, else the remote's default branch, else main, master, trunk or develop. Undefined when there is none of those. */
export function findBase(workTree: string, named: string | undefined): Base | undefined {
  if (named) return resolveNamed(workTree, named);
  const format = "--format=%(refname) %(objectname) %(symref)";
  const refs = git(workTree, ["for-each-ref", format, ...USUAL_BASES]).split("\n");
  for (const usual of USUAL_BASES) {
    const [, commit, target] = refs.find((line) => line.startsWith(`${usual} `))?.split(" ") ?? [];
    if (commit) return { name: (target || usual).replace(/^refs\/(?:heads|remotes)\//, ""), commit };
  }
  return undefined;
}

export function requireBase(workTree: string, named: string | undefined): Base {
  const base = findBase(workTree, named);
  if (base) return base;
  const cause = resolveCommit(workTree, "HEAD")
    ? `Name it with --base, or fetch it: ${fetchCommand("main")}`
    : "The repository has no commit yet; make one first";
  throw new MemrepoError(
    "no-base",
    `There is no reviewed branch (the remote's default, main, master, trunk or develop). ${cause}.`,
  );
}

function resolveNamed(workTree: string, named: string): Base {
  // A CI checkout often has the branch only as the remote's.
  for (const name of SEARCH_BY_MESSAGE.test(named) ? [] : [named, `origin/${named}`]) {
    const commit = resolveCommit(workTree, name);
    if (commit) return { name, commit };
  }
  throw new MemrepoError(
    "no-base",
    `The base "${named}" is not in this clone. Check the name, or fetch it: ${fetchCommand(named)}`,
  );
}

/** The base's local or remote-tracking twin, if that holds all of the base and more. Under `isStrict`, unpushed commits do not count. */
export function newestBase(workTree: string, base: Base | undefined, isStrict = false): Base | undefined {
  const isRemote = base?.name.startsWith("origin/");
  if (!base || (isRemote && isStrict)) return base;
  const name = isRemote ? base.name.slice("origin/".length) : `origin/${base.name}`;
  const commit = resolveCommit(workTree, `refs/${isRemote ? "heads" : "remotes"}/${name}`);
  if (commit === undefined || commit === base.commit) return base;
  return tryGit(workTree, ["merge-base", base.commit, commit]) === base.commit ? { name, commit } : base;
}

export function resolveCommit(workTree: string, name: string): string | undefined {
  return tryGit(workTree, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
}

function fetchCommand(name: string): string {
  // The name may come from the repository, and people paste what we print.
  const branch = /^\w[\w./-]*$/.test(name) ? name.replace(/^origin\//, "") : "<branch>";
  return `git fetch origin ${branch}:refs/remotes/origin/${branch}`;
}

/** In any worktree. HEAD is detached meanwhile, so git does not list the branch as checked out. */
export function isBeingRebased({ commonDir }: GitLocation, branch: string): boolean {
  const linked = join(commonDir, "worktrees");
  const gitDirs = [commonDir, ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : [])];
  return gitDirs
    .flatMap((gitDir) => ["rebase-merge", "rebase-apply"].map((state) => join(gitDir, state, "head-name")))
    .some((file) => readIfPresent(file)?.toString().trim() === `refs/heads/${branch}`);
}
