import { join } from "node:path";
import { coversAny } from "../../../read/load/triggers.js";
import { describeCitation } from "../../../store/cite/citation.js";
import { listProjectFiles } from "../../../store/cite/locate-paths.js";
import type { PathHistory } from "../../../store/cite/path-history.js";
import { findStaleMentions } from "../../../store/cite/stale.js";
import { describeMention } from "../../../store/cite/stale-notes.js";
import { CitationChecker, describeAnswers, type StaleCitation } from "../../../store/cite/survey.js";
import { ignoredAmong } from "../../../store/git/changes.js";
import { shallowCommits } from "../../../store/git/history.js";
import { ANCHOR, currentStatus, type Memory, supersededIds } from "../../../store/memory/memory.js";
import { isOfMemory, type Root } from "../../../store/root.js";
import { daysBetween, utcDay } from "../../../text/dates.js";
import { relativePath } from "../../../text/paths.js";
import { currentMemories, durableMemories } from "../memories.js";
import { memoryWith, oncePerRoot, quote, type RootProblem, type RootRule } from "../rule.js";

/** The rules share one checker, so that each file is read and git is asked only once. */
const checkerOf = oncePerRoot(({ root }) => new CitationChecker(root));

const expired: RootRule = {
  id: "expired",
  description: "No memory still says `status: active` after the day in `expires` has ended in UTC.",
  severity: "warning",
  isAdvice: true,
  passing: { "memories/learnings/freeze.md": { header: ["expires: 2020-01-15", "status: deprecated"] } },
  failing: { "memories/learnings/freeze.md": { header: ["expires: 2020-01-15", "status: active"] } },
  checkRoot(checked): RootProblem[] {
    const memories = durableMemories(checked);
    const superseded = supersededIds(memories);
    return memories
      .filter((memory) => memory.status === "active" && currentStatus(memory, superseded) === "expired")
      .map(({ path, expires }) => ({
        path,
        at: ["expires"],
        message: `This memory expired on ${expires} and no longer loads. Retire it, or give it a later date.`,
      }));
  },
};

const reviewOverdue: RootRule = {
  id: "review-overdue",
  description:
    "An active memory was reviewed within the last `reviewAfterDays` days (365 unless config.yaml says otherwise; 0 for never), counted in UTC. An `anchor` is never overdue.",
  severity: "warning",
  isAdvice: true,
  passing: { "memories/learnings/origin.md": { header: ["type: anchor", "last_reviewed: 2020-01-15"] } },
  failing: memoryWith("type: fact", "last_reviewed: 2020-01-15"),
  checkRoot(checked): RootProblem[] {
    const { reviewAfterDays } = checked.root.settings;
    if (reviewAfterDays === 0) return [];
    const today = utcDay();
    return currentMemories(checked)
      .filter(({ type, date }) => type !== ANCHOR && date !== undefined && daysBetween(date, today) > reviewAfterDays)
      .map(({ path, date }) => ({
        path,
        at: ["last_reviewed"],
        message: `The last review was on ${date}, over ${reviewAfterDays} days ago. Confirm it with memrepo revalidate, or retire it.`,
      }));
  },
};

const CITING = { header: ["cites: [{ path: src/retry.ts, symbol: LIMIT }]"] };
const CAUSES = {
  file: "the project has no such readable file",
  symbol: "the file has no such definition",
  lines: "the file has no such lines",
};

const citedCodeGone: RootRule = {
  id: "cited-code-gone",
  description:
    "The code that an active memory cites still exists; the message gives its new place when git's last 10,000 commits or the uncommitted changes show one.",
  severity: "warning",
  passing: { "src/retry.ts": "const LIMIT = 3;\n", "memories/learnings/retries.md": CITING },
  failing: { "src/retry.ts": "retry(LIMIT);\n", "memories/learnings/retries.md": CITING },
  checkRoot(checked): RootProblem[] {
    const checker = checkerOf(checked);
    const isShallow = checked.root.git !== undefined && shallowCommits(checked.root.git).size > 0;
    return checker.staleCitations(checked.files).flatMap((stale) => citationProblem(stale, isShallow) ?? []);
  },
};

function citationProblem(
  { memory, index, citation, standing }: StaleCitation,
  isShallow: boolean,
): RootProblem | undefined {
  const place = { path: memory.path, at: ["cites", index] };
  const subject = `The cited ${quote(describeCitation(citation))}`;
  if (standing.state === "moved") {
    const news = `is now ${quote(describeCitation(standing.current))}${standing.isSame ? "" : ", and has changed"}`;
    return { ...place, message: `${subject} ${news}. ${describeAnswers(memory)}` };
  }
  if (standing.state !== "gone") return undefined;
  const cause = CAUSES[standing.missing] + (isShallow ? " (this shallow clone may hide a rename)" : "");
  return { ...place, message: `${subject} is gone: ${cause}. ${describeAnswers(memory, " --cite <code>")}` };
}

const MENTIONING = { "memories/learnings/retries.md": { header: [], body: "The limit is in `src/retry.ts`." } };

const staleMention: RootRule = {
  id: "stale-mention",
  description:
    "No durable memory or instruction file names a path, a package script, a make target or a name in code that existed when the line was written and is gone now. The message gives the new place of a path that was moved.",
  severity: "warning",
  passing: MENTIONING,
  failing: { ...MENTIONING, "src/retry.ts": { deleted: "export {};\n" } },
  checkRoot(checked): RootProblem[] {
    const { root, files, listing } = checked;
    const search = { files: files.values(), history: checkerOf(checked).history, warnings: listing.warnings };
    return findStaleMentions(root, search).map((mention) => {
      const path = relativePath(root.dir, join(root.project, mention.file));
      const memory = files.get(path)?.memory;
      const answers = memory ? ` ${describeAnswers(memory)}` : "";
      return {
        path,
        at: mention,
        message: `Since this line was written, ${describeMention(mention, quote)}. Correct the line.${answers}`,
      };
    });
  },
};

const CITING_BY_HASH = { header: ["cites: [{ path: src/retry.ts, symbol: LIMIT, hash: v1-7e253695cc867e25 }]"] };

const citedCodeChanged: RootRule = {
  id: "cited-code-changed",
  description:
    "The code that an active memory cites is as it was at the last review. Moving it within its file, editing its neighbours, and changing indentation, blank lines or line ends are no change.",
  severity: "warning",
  passing: { "src/retry.ts": "const DELAY = 50;\nconst LIMIT = 3;\n", "memories/learnings/retries.md": CITING_BY_HASH },
  failing: { "src/retry.ts": "const LIMIT = 5;\n", "memories/learnings/retries.md": CITING_BY_HASH },
  checkRoot: (checked): RootProblem[] =>
    checkerOf(checked)
      .staleCitations(checked.files)
      .filter(({ standing }) => standing.state === "changed")
      .map(({ memory, index, citation }) => ({
        path: memory.path,
        at: ["cites", index],
        message: `The cited ${quote(describeCitation(citation))} has changed since the last review. ${describeAnswers(memory)}`,
      })),
};

const SCOPED = { "memories/learnings/money.md": { header: ['paths: ["src/billing/**"]'] } };

const unmatchedPath: RootRule = {
  id: "unmatched-path",
  description:
    "Each glob in an active memory's `paths` matches a file of the project, or lies in a folder that git ignores. The message gives the new place of a folder that was moved.",
  severity: "warning",
  passing: { ...SCOPED, "src/billing/money.ts": "export {};\n" },
  failing: { ...SCOPED, "src/payments/money.ts": { tracked: "export {};\n" } },
  checkRoot: (checked): RootProblem[] =>
    findDeadGlobs(checked.root, currentMemories(checked), checkerOf(checked).history).map(
      ({ memory, index, glob, instead }) => ({
        path: memory.path,
        at: ["paths", index],
        message: `No file matches ${quote(glob)}, so it brings this memory to no agent. ${instead ? `Write ${quote(instead)}.` : "Correct it, or retire the memory."}`,
      }),
    ),
};

export interface DeadGlob {
  memory: Memory;
  /** Its place in `paths`. */
  index: number;
  glob: string;
  /** A glob that does match: the same one without a slip of typing, or in its folder's new place. */
  instead: string | undefined;
}

/** The globs of memories that match no file of the project. Outside git, nothing is known. */
export function findDeadGlobs(root: Root, active: readonly Memory[], history: PathHistory): DeadGlob[] {
  const scoped = active.filter(({ paths }) => paths.length > 0);
  if (scoped.length === 0 || !root.git) return [];
  const files = listProjectFiles(root);
  // A repository that holds only memory is for other projects to extend.
  if (files.every((file) => isOfMemory(root, file))) return [];
  const matches = (glob: string): boolean => coversAny([glob], files);

  function findInstead(glob: string): string | undefined {
    const retyped = glob.replace(/[“”‘’"']/g, "").replace(/\\(?![[\](){}?])/g, "/");
    if (retyped !== glob && matches(retyped)) return retyped;
    const start = fixedPart(retyped);
    return history
      .laterPlaces(start)
      .map((place) => place + retyped.slice(start.length))
      .find(matches);
  }

  const unmatched = [...new Set(scoped.flatMap(({ paths }) => paths))].filter(
    (glob) => !glob.startsWith("!") && !matches(glob),
  );
  // Files that git ignores, such as generated ones, are fair to name.
  const ignored = ignoredAmong(root, unmatched.map(fixedPart).filter(Boolean));
  const dead = new Map(
    unmatched.filter((glob) => !ignored.has(fixedPart(glob))).map((glob) => [glob, findInstead(glob)]),
  );
  return scoped.flatMap((memory) =>
    memory.paths.flatMap((glob, index) => (dead.has(glob) ? { memory, index, glob, instead: dead.get(glob) } : [])),
  );
}

/** The glob's start up to its first wildcard, in whole names. */
function fixedPart(glob: string): string {
  return glob.replace(/\/?[^/]*[*?[{].*|\/$/, "");
}

export const STALENESS_RULES = [expired, reviewOverdue, citedCodeGone, citedCodeChanged, staleMention, unmatchedPath];
