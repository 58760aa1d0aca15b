import { basename } from "node:path";
import { readersOf } from "../../hosts/loaded-rules.js";
import { memoryRules, sectionRules } from "../../read/load/rules.js";
import type { Rule } from "../../read/load/told.js";
import { type LogEvent, log } from "../../read/lookup/log.js";
import { citesOf, describeCitation } from "../../store/cite/citation.js";
import { resolveCommit } from "../../store/git/base.js";
import { changedFiles } from "../../store/git/changes.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { gitRecords } from "../../store/git/run.js";
import { readInstructions } from "../../store/instructions/files.js";
import { DURABLE_LAYERS, MEMORIES, USER_ORIGIN } from "../../store/layout.js";
import { readDetails } from "../../store/memory/entity.js";
import { describeGuard, listOf, type Memory, statusAmong } from "../../store/memory/memory.js";
import { readTreeMemories, skippedWarnings, withInherited } from "../../store/memory/read.js";
import { Inbox } from "../../store/private/inbox.js";
import { isOfMemory, projectPath } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { localDay } from "../../text/dates.js";
import { isExcerpt } from "../../text/headline.js";
import { count } from "../../text/lines.js";
import { groupBy, ifAny } from "../../text/list.js";
import { withFolders } from "../../text/paths.js";
import { recentChanges } from "../replay.js";
import { countUse, type MemoryUse, USUAL_COMMITS } from "../stats.js";
import { findProblems } from "../status.js";
import type { PageMemory, ReportData } from "./data.js";

/** The names would outweigh the memories. Any other path can still be typed. */
const MOST_FILES = 20_000;

export async function gatherReport(view: View, isPrivate: boolean, warnings: string[]): Promise<ReportData> {
  // Under `trust: reviewed`, the base is what agents read.
  const commit = view.git && (view.isStrict ? view.base()?.commit : resolveCommit(view.project, "HEAD"));
  const own = commit ? readTreeMemories(commitTree(view, commit), DURABLE_LAYERS) : { memories: [], problems: [] };
  const origins = view.origins.filter(({ name }) => isPrivate || name !== USER_ORIGIN);
  const read = withInherited(own, origins);
  const instructions = commit ? readInstructions(view.project, commit) : { files: [], warnings: [] };
  warnings.push(...skippedWarnings(read.problems), ...instructions.warnings);
  if (!commit || changedFiles(view.project, commit, { within: projectPath(view, MEMORIES) }).length > 0)
    warnings.push("The page shows committed memory only, and there are changes that are not committed.");

  const statusOf = statusAmong(read.memories);
  const memories = read.memories.map((memory) => ({ ...memory, status: statusOf(memory) }));
  const active = memories.filter(({ status }) => status === "active");
  const rules = new Map(memoryRules(view, memories).map((rule) => [`${rule.origin}:${rule.path}`, rule]));
  const sections = await sectionRules(instructions.files, (path) => readersOf(view, path), active);
  const use = countUse(view, active, USUAL_COMMITS, isPrivate ? "" : undefined);
  const uses = new Map(use.memories.map((each) => [each.id, describeUse(each, use.commits, isPrivate)]));
  const { events = [], shallow = false } = commit
    ? await log(view, undefined, { limit: Number.MAX_SAFE_INTEGER - 1 })
    : {};
  const { commits, historyOf } = sortHistory(events, own.memories);
  const { problems, ringZero } = await findProblems(view, { withPrivate: isPrivate });
  return {
    project: basename(view.mainProject),
    day: localDay(),
    isPrivate,
    sessions: use.sessions,
    replayed: use.commits,
    isShallow: shallow,
    problems,
    ringZero,
    ...(commit ? listFiles(view, commit, warnings) : { files: [], changed: [] }),
    memories: [
      ...memories.map((memory) => ({
        ...toPageMemory(memory, rules.get(`${memory.origin}:${memory.path}`)),
        history: memory.origin ? undefined : historyOf.get(memory.path),
        use: uses.get(memory.id),
      })),
      ...sections.map(({ lines: _, headings: __, bodyLine: ___, ...section }) => ({
        ...section,
        type: "",
        status: "active",
        isExcerpt: isExcerpt(section.summary, section.body) || undefined,
      })),
    ],
    commits,
    inbox: (isPrivate ? new Inbox(view).pending() : []).map(({ id, draft }) => ({ id, summary: draft.summary })),
  };
}

/** A memory has no rule when its section has changed since it was imported. */
function toPageMemory(memory: Memory, rule: Rule | undefined): PageMemory {
  const { id, path, origin, layer, type, status, title, summary, body, appliesTo, expires, guard, fields } = memory;
  const replaced = memory.supersedes.map((to) => ({ type: "supersedes", to }));
  return {
    ...rule,
    ...{ id, path, origin, layer, type, title, summary, body, expires },
    status: rule || status !== "active" ? status : "outdated",
    appliesTo: appliesTo.includes("all") ? undefined : appliesTo,
    isExcerpt: isExcerpt(summary, body) || undefined,
    tags: ifAny(memory.tags),
    cited: ifAny(citesOf(memory).map(describeCitation)),
    sources: ifAny(listOf(fields.source)),
    evidence: ifAny(listOf(fields.evidence)),
    guard: guard && describeGuard(guard),
    refuses: guard?.bad,
    links: ifAny([...replaced, ...(readDetails(fields).relations ?? [])]),
  };
}

function describeUse(
  { given, blocked, repeated, commits }: MemoryUse,
  replayed: number,
  isPrivate: boolean,
): string | undefined {
  const parts = [
    isPrivate && `given ${count(given, "time")}`,
    blocked > 0 && `refused ${count(blocked, "call")}`,
    repeated > 0 && `corrected again ${count(repeated, "time")}`,
    commits > 0 && `due in ${commits} of the last ${count(replayed, "commit")}`,
  ];
  return parts.filter(Boolean).join(", ") || undefined;
}

/** Gives each event to its memory, by today's path. A move keeps the id, and an edit of the id keeps the path. */
function sortHistory(
  events: readonly LogEvent[],
  memories: readonly Memory[],
): { commits: ReportData["commits"]; historyOf: Map<string, PageMemory["history"]> } {
  const owners = new Map(memories.flatMap(({ id, path }) => [id, path].map((name) => [name, path] as const)));
  const commits: ReportData["commits"] = [];
  const historyOf = new Map<string, PageMemory["history"]>(memories.map(({ path }) => [path, []]));
  for (const [at, event] of events.entries()) {
    const { action, id, path, from, successor, fields, date, author, subject, why } = event;
    if (event.commit !== events[at - 1]?.commit) commits.push({ day: date.slice(0, 10), author, subject });
    const owner = owners.get(id) ?? owners.get(path);
    if (owner === undefined) continue;
    for (const name of [id, from ?? id]) owners.set(name, owner);
    const detail = (from && `from ${from}`) || (successor && `by ${successor}`) || fields?.join(", ");
    const reason = action === "retired" && why.length > 0 && `(${why.join("; ")})`;
    historyOf.get(owner)?.push([commits.length - 1, [action, detail, reason].filter(Boolean).join(" ")]);
  }
  return { commits, historyOf };
}

function listFiles(view: View, commit: string, warnings: string[]): Pick<ReportData, "files" | "changed"> {
  const places = recentChanges(view, USUAL_COMMITS).flatMap((files) => [...new Set(files.flatMap(withFolders))]);
  const changed = groupBy(places, (place) => place);
  const all = gitRecords(view.project, ["ls-tree", "-r", "-z", "--name-only", commit])
    .filter((file) => !isOfMemory(view, file))
    .sort((first, second) => Number(changed.has(second)) - Number(changed.has(first)));
  if (all.length > MOST_FILES)
    warnings.push(`The page lists ${MOST_FILES} of ${all.length} files. Others can be typed.`);
  const files = all.slice(0, MOST_FILES);
  const kept = new Set(files.flatMap(withFolders));
  return { files, changed: [...changed].flatMap(([place, { length }]) => (kept.has(place) ? [[place, length]] : [])) };
}
