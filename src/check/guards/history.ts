import { redact } from "../../safety/redact.js";
import { type Commit, readCommits, shallowCommits } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { describeGuard } from "../../store/memory/memory.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { count, shorten } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import type { ActiveGuard } from "./guards.js";
import { type Change, judgeChanges, judgeWith } from "./judge.js";
import { guardsContent } from "./lines.js";

const PROOF_COMMITS = 200;
const MOST_LINES = 20;
const LINES_OF_A_COMMIT = 3;

/** What one guard would have refused. */
export interface GuardHistory {
  id: string;
  /** What it refuses, in words. */
  does: string;
  /** How many commits it would have refused. */
  commits: number;
  /** Of how many. It is 0 for a guard of commands or edits, which no commit shows. */
  checked: number;
  /** The first few lines of the newest of them. */
  lines: Array<{ commit: string; path: string; line: number; excerpt: string }>;
}

export interface HistoryResult {
  guards: GuardHistory[];
  warnings: string[];
}

/** Runs guards over the last commits of the base. A merge counts as one change, as its pull request would. */
export function replayGuards(
  root: Root,
  guards: readonly ActiveGuard[],
  most = PROOF_COMMITS,
  base?: string,
): HistoryResult {
  const warnings = new Set<string>();
  const judging = guards.filter(({ guard }) => guard.text || guard.syntax || guard.with);
  const commits = judging.length > 0 ? listCommits(root, base ?? findReviewedBase(root)?.commit, most, warnings) : [];
  const covered = commits
    .flatMap(({ changes }) => changes)
    .filter(({ path, after }) => after && judging.some((by) => guardsContent(by, root, path)));
  const names = [...new Set(covered.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
  const contents = ifPossible(() => readBlobs(root.project, names, { env: { GIT_NO_LAZY_FETCH: "1" } })) ?? [];
  const blobs = new Map<string | undefined, Buffer | undefined>(names.map((name, at) => [name, contents[at]]));
  const versions = commits.map(({ commit, changes }) =>
    changes.map(({ path, before, after }) => {
      const isMissing = [before, after].some((name) => blobs.has(name) && !blobs.get(name));
      if (isMissing) warnings.add("Some old versions of files are missing from this clone, and were not checked.");
      return { commit, path, before: blobs.get(before), after: isMissing ? undefined : blobs.get(after) };
    }),
  );
  // ast-grep starts once for all commits, while `with` needs each commit alone.
  const { breaches, failures } = judgeChanges(root, judging, versions.flat());
  for (const { message } of failures) warnings.add(message);
  const commitOf = new Map<Change, string>(versions.flat().map((change) => [change, change.commit]));
  const results = guards.map((by): GuardHistory => {
    const alone = by.guard.with ? versions.flatMap((changes) => judgeWith(root, by, changes)) : [];
    const own = groupBy([...breaches.filter((one) => one.by === by), ...alone], ({ change }) => commitOf.get(change));
    const lines = commits
      .flatMap(
        ({ commit }) =>
          own
            .get(commit)
            ?.slice(0, LINES_OF_A_COMMIT)
            .map((one) => ({ ...one, commit })) ?? [],
      )
      .slice(0, MOST_LINES)
      .map(({ commit, path, line, text }) => ({ commit, path, line, excerpt: toExcerpt(text) }));
    const does = describeGuard(by.guard) + (by.paths.length > 0 ? ` It holds in ${by.paths.join(" ")}.` : "");
    return { id: by.id, does, commits: own.size, checked: judging.includes(by) ? commits.length : 0, lines };
  });
  return { guards: results, warnings: [...warnings] };
}

function listCommits({ git, project }: Root, tip: string | undefined, most: number, warnings: Set<string>): Commit[] {
  if (!git) return [];
  const options = [`-n${most}`, "--first-parent", "-m", "--relative", "--ignore-submodules"];
  const read = (renames: string): Commit[] | undefined =>
    ifPossible(() => readCommits(project, [...options, renames], [], tip));
  // Finding a renamed file that also changed needs its content, which a partial clone may lack.
  const commits = read("-M") ?? read("-M100%");
  if (!commits) warnings.add("git could list no commits, so no guard was tried on them.");
  const cutOff = shallowCommits(git);
  const whole = commits?.filter(({ commit }) => !cutOff.has(commit)) ?? [];
  if (commits && whole.length < commits.length)
    warnings.add(
      `This clone is shallow, so only ${count(whole.length, "commit")} could be checked. "git fetch --unshallow" gets the rest.`,
    );
  return whole;
}

/** A line for a report that others will read. */
export function toExcerpt(text: string): string {
  return shorten(redact(text.slice(0, 2000)).text, 200);
}

/** A sentence, and a line for each place. Whatever comes from the repository goes through `code`. */
export function describeHistory(
  { commits, checked, lines }: GuardHistory,
  code: (text: string) => string = String,
): string {
  if (checked === 0) return "It was not tried on any commit.";
  return [
    `It would have refused ${commits} of the last ${count(checked, "commit")}${commits > 0 ? ":" : "."}`,
    ...lines.map(
      ({ commit, path, line, excerpt }) => `  - ${code(`${commit.slice(0, 7)} ${path}:${line}: ${excerpt}`)}`,
    ),
  ].join("\n");
}

/** One item of a list. */
export function formatHistory(history: GuardHistory, code: (text: string) => string = String): string {
  return `- ${code(history.id)}: ${code(history.does)} ${describeHistory(history, code)}`;
}
