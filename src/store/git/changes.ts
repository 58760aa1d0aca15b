import { MemrepoError } from "../../text/errors.js";
import { type Base, resolveCommit } from "./base.js";
import { git, gitRecords, tryGit } from "./run.js";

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
