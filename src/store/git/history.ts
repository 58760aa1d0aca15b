import { join, posix } from "node:path";
import { groupBy } from "../../text/list.js";
import { readIfPresent } from "../../text/paths.js";
import type { GitLocation } from "./locate.js";
import { git, gitRecords } from "./run.js";

/** Paths are relative to the top of the repository. */
export interface PathChange {
  path: string;
  renamedFrom?: string;
}

export interface CommittedChange extends PathChange {
  /** Object ids; undefined where there is no file. A merge's `before` is its first parent's. */
  before: string | undefined;
  after: string | undefined;
}

export interface Commit {
  commit: string;
  author: string;
  email: string;
  /** ISO 8601, with the author's offset. */
  date: string;
  subject: string;
  changes: CommittedChange[];
}

// Spelt out, so that no setting of the user's changes the output.
const LOG = ["log", "-z", "--raw", "--no-abbrev", "--root", "--date-order", "--no-color", "--no-show-signature"];
const FORMAT = ["--encoding=UTF-8", "--format=%H%x00%aN%x00%aE%x00%aI%x00%s"];

/** The history of `tip`, newest first. `options` are further arguments of `git log`. */
export function readCommits(
  workTree: string,
  options: readonly string[],
  paths: readonly string[] = [],
  tip = "HEAD",
): Commit[] {
  const env = { GIT_NO_LAZY_FETCH: "1" };
  const records = gitRecords(workTree, [...LOG, ...FORMAT, ...options, tip, "--", ...paths], { env });
  const commits: Commit[] = [];
  let index = 0;
  const take = (): string => records[index++] ?? "";
  while (index < records.length) {
    const record = take().trim();
    if (record.startsWith(":")) commits.at(-1)?.changes.push(readChange(record, take));
    else if (record !== "") {
      commits.push({ commit: record, author: take(), email: take(), date: take(), subject: take(), changes: [] });
    }
  }
  return commits;
}

/** A colon per parent, then the modes, the object ids and the status. */
function readChange(record: string, takePath: () => string): CommittedChange {
  const parents = record.lastIndexOf(":") + 1;
  const words = record.split(" ");
  const [before, after] = [words[parents + 1], words.at(-2)].map((id) => (/^0+$/.test(id ?? "0") ? undefined : id));
  const renamedFrom = parents === 1 && words.at(-1)?.startsWith("R") ? takePath() : undefined;
  return { renamedFrom, path: takePath(), before, after };
}

/** Every line that a commit added to some files, newest first. */
export function readAddedLines(
  workTree: string,
  paths: readonly string[],
): Array<Record<"commit" | "file" | "text", string>> {
  const patch = ["-p", "-U0", "--text", "--no-renames", "--no-prefix", "--no-ext-diff", "--no-textconv", "--format=%H"];
  const args = [
    "-c",
    "core.quotePath=false",
    "-c",
    "log.follow=false",
    "log",
    "--root",
    "--no-color",
    "--no-show-signature",
    ...patch,
    "--stdin",
  ];
  // Git tries every path on every commit, so files of one name are asked for together.
  const specs = [...groupBy(paths, (path) => posix.basename(path))].flatMap(([name, group]) =>
    group.length > 1 && /^[\w.-]+$/.test(name) ? `*${name}` : group.map((path) => `:(literal)${path}`),
  );
  const env = { GIT_NO_LAZY_FETCH: "1", GIT_LITERAL_PATHSPECS: "0" };
  const log = git(workTree, args, { input: `HEAD\n--\n${specs.join("\n")}\n`, env });
  let [commit, file] = ["", ""];
  return log.split("\n").flatMap((line) => {
    if (/^[\da-f]{40,}$/.test(line)) commit = line;
    else if (line.startsWith("+++ ")) file = line.slice(4).trimEnd();
    else if (line.startsWith("+")) return { commit, file, text: line.slice(1) };
    return [];
  });
}

/** From the working tree to each commit in turn: the files that differ, with the blob that they have there. */
export function readStepsBack(
  workTree: string,
  commits: readonly string[],
): Array<Array<{ path: string; blob: string | undefined }>> {
  const raw = ["-z", "--raw", "--no-abbrev", "--no-renames"];
  const input = commits
    .slice(1)
    .map((commit, at) => `${commits[at]} ${commit}\n`)
    .join("");
  const first = gitRecords(workTree, ["-c", "core.fsmonitor=false", "diff-index", ...raw, commits[0] ?? "HEAD", "--"]);
  const others = gitRecords(workTree, ["diff-tree", "-r", "--always", "--stdin", ...raw], { input });
  const records = [...first, ...others].values();
  const steps: ReturnType<typeof readStepsBack> = [[]];
  for (const record of records) {
    const change = record.startsWith(":") && readChange(record, () => records.next().value ?? "");
    if (change) steps.at(-1)?.push({ path: change.path, blob: change.before });
    else steps.push([]);
  }
  return steps;
}

/** What differs from HEAD: staged, unstaged or untracked. */
export function readUncommitted(workTree: string): PathChange[] {
  const options = ["--porcelain", "-z", "--untracked-files=all", "--find-renames", "--ignore-submodules=all"];
  const records = gitRecords(workTree, ["-c", "core.fsmonitor=false", "status", ...options]).values();
  const changes: PathChange[] = [];
  for (const record of records) {
    const renamedFrom = /^.?[RC]/.test(record) ? records.next().value : undefined;
    changes.push({ path: record.slice(3), renamedFrom });
  }
  return changes;
}

/** The commits at which a shallow clone's history stops. Each seems to add every file. */
export function shallowCommits({ commonDir }: GitLocation): Set<string> {
  return new Set(readIfPresent(join(commonDir, "shallow"))?.toString().match(/\w+/g));
}
