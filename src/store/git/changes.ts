import { dirname, join, posix, relative, resolve } from "node:path";
import { MemrepoError } from "../../text/errors.js";
import { count } from "../../text/lines.js";
import { asList, groupBy } from "../../text/list.js";
import { isInside, isLink, realPath } from "../../text/paths.js";
import { toShellWord } from "../../text/shell.js";
import type { Root } from "../root.js";
import { type Base, resolveCommit } from "./base.js";
import type { PathChange } from "./history.js";
import type { GitLocation } from "./locate.js";
import { type GitOptions, git, gitRecords, tryGit } from "./run.js";

const DIFF = ["diff", "--no-relative", "-z"];

/** The files that differ between a commit and the working tree, untracked ones included. `within` is a folder of the repository. */
export function changedFiles(workTree: string, commit: string, { within = ".", withIgnored = false } = {}): string[] {
  const options = ["--name-only", "--no-renames", "--ignore-submodules=none"];
  const tracked = gitRecords(workTree, [...DIFF, ...options, commit, "--", within]);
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

/** The files below a folder that the base has changed since this branch left it, and the commit at which it left. */
export function changedOnBase(workTree: string, { commit }: Base, within: string): { fork: string; paths: string[] } {
  const fork = tryGit(workTree, ["merge-base", commit, "HEAD"]) ?? commit;
  const compare = ["diff-tree", "-r", "-z", "--name-only", fork, commit, "--", within];
  return { fork, paths: fork === commit ? [] : gitRecords(workTree, compare) };
}

/** The files that are new, changed, renamed or deleted: those that are staged, or those of the working tree since a commit. */
export function listChanges(workTree: string, since: string, index?: GitOptions): PathChange[] {
  const options = ["--name-status", "--find-renames", "--ignore-submodules=all"];
  const records = gitRecords(workTree, [...DIFF, ...options, since, "--"], index).values();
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

const MOST_NAMED = 12;
// check-ignore refuses to run with literal paths.
const AS_PATTERNS = { GIT_LITERAL_PATHSPECS: "0" };

/** The files and folders, there or not, that git's patterns ignore. Paths are relative to the project. */
export function ignoredAmong({ project }: Root, paths: readonly string[]): Set<string> {
  // One path that leaves the project or passes through a link would make git refuse them all.
  const isPlain = (place: string): boolean =>
    isInside(project, place) && (relative(project, place) === "" || (!isLink(place) && isPlain(dirname(place))));
  const plain = paths.filter((path) => !path.includes("\0") && isPlain(join(project, path)));
  if (plain.length === 0) return new Set();
  const input = plain.map((path) => `./${path}\0./${path}/\0`).join("");
  const answer = tryGit(project, ["check-ignore", "--no-index", "-z", "--stdin"], { input, env: AS_PATTERNS });
  const ignored = new Set(answer?.split("\0"));
  return new Set(plain.filter((path) => ignored.has(`./${path}`) || ignored.has(`./${path}/`)));
}

/** Of some files that the team must get, says which git ignores, why, and what to do. Paths are relative to the project. */
export function ignoredWarnings({ git, project }: Root, paths: readonly string[]): string[] {
  if (!git || paths.length === 0) return [];
  const ask = { input: paths.map((path) => `${path}\0`).join(""), env: AS_PATTERNS };
  const answer = tryGit(project, ["check-ignore", "--verbose", "-z", "--stdin"], ask) ?? "";
  const ignored = [...answer.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)].filter(
    ([, , , pattern]) => !pattern?.startsWith("!"),
  );
  return [...groupBy(ignored, ([, file, line, pattern]) => `"${pattern}" in ${file}:${line}`)].map(
    ([cause, matches]) => {
      const files = matches.map(([, , , , path = ""]) => path);
      const named = files.length > MOST_NAMED ? asList(files.map((path) => posix.dirname(path))) : files;
      return `Git ignores ${count(files.length, "file")} that teammates need, because of ${cause}. Narrow that line, or run: git add -f ${named.map(toShellWord).join(" ")}`;
    },
  );
}
