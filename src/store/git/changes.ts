import { resolve } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { isInside, realPath } from "../../text/paths.js";
import { type Base, resolveCommit } from "./base.js";
import type { PathChange } from "./history.js";
import type { GitLocation } from "./locate.js";
import { type GitOptions, git, gitRecords, tryGit } from "./run.js";

export interface ChangeFilter {
  /** A folder, relative to the top of the repository. */
  within?: string;
  withIgnored?: boolean;
}

/** The files that differ between a commit and the working tree, untracked ones included. */
export function changedFiles(
  workTree: string,
  commit: string,
  { within = ".", withIgnored }: ChangeFilter = {},
): string[] {
  const tracked = gitRecords(workTree, [
    "diff",
    "--name-only",
    "--no-renames",
    "--no-relative",
    "--ignore-submodules=none",
    "-z",
    commit,
    "--",
    within,
  ]);
  const exclude = withIgnored ? [] : ["--exclude-standard"];
  const untracked = gitRecords(workTree, ["ls-files", "--others", ...exclude, "-z", "--", within]);
  return [...new Set([...tracked, ...untracked])].sort();
}

/** The commit at which this branch left the base. */
export function forkPoint(workTree: string, base: Base): string {
  if (resolveCommit(workTree, "HEAD") === undefined) return base.commit;
  const commit = tryGit(workTree, ["merge-base", base.commit, "HEAD"]);
  if (commit !== undefined) return commit;
  const isShallow = git(workTree, ["rev-parse", "--is-shallow-repository"]) === "true";
  const fix = isShallow
    ? "This clone is shallow; fetch the rest: git fetch --unshallow origin"
    : "Name another with --base.";
  throw new MemrepoError("missing-history", `This branch and ${base.name} have no commit in common here. ${fix}`);
}

/** The files that are new, changed or renamed: those that are staged, or those of the working tree since a commit. */
export function listChanges(workTree: string, since: string, index?: GitOptions): PathChange[] {
  const options = [
    "--name-status",
    "--find-renames",
    "--diff-filter=d",
    "--no-relative",
    "--ignore-submodules=all",
    "-z",
  ];
  const records = gitRecords(workTree, ["diff", ...options, since, "--"], index).values();
  const changes: PathChange[] = [];
  for (const status of records) {
    const renamedFrom = status.startsWith("R") ? records.next().value : undefined;
    changes.push({ renamedFrom, path: records.next().value ?? "" });
  }
  const untracked =
    since === "--cached" ? [] : gitRecords(workTree, ["ls-files", "--others", "--exclude-standard", "-z"]);
  return [...changes, ...untracked.map((path) => ({ path }))];
}

/** For `git commit -a` or `git commit <file>`, git hands its hook an index of their own. */
export function indexOfCommit({ workTree, gitDir }: GitLocation): GitOptions {
  const named = process.env.GIT_INDEX_FILE;
  const file = named && realPath(resolve(workTree, named));
  return file && isInside(realPath(gitDir) ?? gitDir, file) ? { env: { GIT_INDEX_FILE: file } } : {};
}
