import { basename } from "node:path";
import { fitItems } from "../../read/load/item.js";
import { ringZeroLimit, ringZeroRules } from "../../read/load/ring-zero.js";
import { ringOf } from "../../read/load/told.js";
import { citesOf, describeCitation, findStaleNotes } from "../../store/cite/citation.js";
import { resolveCommit } from "../../store/git/base.js";
import { changedFiles } from "../../store/git/changes.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { readCommits } from "../../store/git/history.js";
import { gitRecords } from "../../store/git/run.js";
import { DURABLE_LAYERS, MEMORIES } from "../../store/layout.js";
import { readDetails } from "../../store/memory/entity.js";
import { describeGuard, listOf, type Memory, statusAmong } from "../../store/memory/memory.js";
import { readTreeMemories, skippedWarnings } from "../../store/memory/read.js";
import { Inbox } from "../../store/private/inbox.js";
import { isOfMemory, projectPath, type Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { localDay } from "../../text/dates.js";
import { count } from "../../text/lines.js";
import { append, asList, groupBy, ifAny } from "../../text/list.js";
import { toShellWord } from "../../text/shell.js";
import { type FolderUse, folderOfFile, memoriesOfFile } from "../replay.js";
import { countUse, type MemoryUse, USUAL_COMMITS } from "../stats.js";
import type { Attention, PageMemory, ReportData } from "./data.js";

const MOST_FOLDERS = 60;
const MOST_HISTORY = 8;

export async function gatherReport(view: View, isPrivate: boolean, warnings: string[]): Promise<ReportData> {
  // Under `trust: reviewed`, the base is what agents read.
  const commit = view.git && (view.isStrict ? view.base()?.commit : resolveCommit(view.project, "HEAD"));
  const { memories, problems } = commit
    ? readTreeMemories(commitTree(view, commit), DURABLE_LAYERS)
    : { memories: [], problems: [] };
  warnings.push(...skippedWarnings(problems));
  if (!commit || changedFiles(view.project, commit, { within: projectPath(view, MEMORIES) }).length > 0)
    warnings.push("The page shows committed memory only, and there are changes that are not committed.");

  const statusOf = statusAmong(memories);
  const active = memories.filter((memory) => statusOf(memory) === "active");
  const use = countUse(view, active, USUAL_COMMITS, isPrivate ? "" : undefined);
  const limit = ringZeroLimit(view.settings);
  const ringZero = fitItems(ringZeroRules(active, undefined), limit);
  const stale = await findStaleNotes(
    view,
    active.map((memory) => ({ cites: citesOf(memory) })),
  );
  const attention: Attention[] = [
    ...use.repeats.map(({ id, message, fix }): Attention => ({ kind: "Corrected again", id, detail: message, fix })),
    ...active.flatMap(({ id }, at): Attention[] =>
      stale[at] ? [{ kind: "Stale", id, detail: `${stale[at]}.`, fix: `memrepo revalidate ${toShellWord(id)}` }] : [],
    ),
    ...ringZero.dropped.map(
      ({ id }): Attention => ({
        kind: "Over Ring 0's budget",
        id,
        detail: "No session gets it.",
        fix: `memrepo move ${toShellWord(id)} learnings`,
      }),
    ),
    ...use.unused.map(
      (id): Attention => ({ kind: "Never given", id, detail: "", fix: `memrepo retire ${toShellWord(id)}` }),
    ),
  ];

  const { commits, historyOf } = readHistory(view, commit !== undefined);
  const uses = new Map(use.memories.map((each) => [each.id, describeUse(each, use.commits, isPrivate)]));
  const waiting = isPrivate ? new Inbox(view).pending() : [];
  return {
    project: basename(view.mainProject),
    day: localDay(),
    isPrivate,
    sessions: use.sessions,
    replayed: use.commits,
    attention,
    ringZero: { bytes: Buffer.byteLength(ringZero.text), budget: limit.bytes },
    folders: mapFolders(view, memories, active, use.folders),
    memories: memories.map((memory) => ({
      ...toPageMemory(memory),
      status: statusOf(memory),
      history: historyOf.get(projectPath(view, memory.path)),
      use: uses.get(memory.id),
    })),
    commits,
    inbox: waiting.map(({ id, draft }) => ({ id, summary: draft.summary })),
  };
}

function toPageMemory(memory: Memory): Omit<PageMemory, "status"> {
  const { id, path, layer, type, title, summary, body, paths, commands, guard, supersedes, fields } = memory;
  const relations = (readDetails(fields).relations ?? []).map(({ type: kind, to }): [string, string] => [
    kind.replaceAll("_", " "),
    to,
  ]);
  return {
    ...{ id, path, layer, type, title, summary, body, ring: ringOf(memory) },
    paths: ifAny(paths),
    commands: ifAny(commands),
    cites: ifAny(citesOf(memory).map(describeCitation)),
    sources: ifAny(listOf(fields.source)),
    guard: guard && describeGuard(guard),
    links: ifAny([...supersedes.map((older): [string, string] => ["supersedes", older]), ...relations]),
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

function readHistory(
  root: Root,
  hasCommit: boolean,
): { commits: ReportData["commits"]; historyOf: Map<string, number[]> } {
  const log = hasCommit
    ? readCommits(root.project, ["--no-renames", "--no-merges"], [projectPath(root, MEMORIES)])
    : [];
  const historyOf = new Map<string, number[]>();
  for (const [at, { changes }] of log.entries())
    for (const { path } of changes) if ((historyOf.get(path)?.length ?? 0) < MOST_HISTORY) append(historyOf, path, at);
  return { commits: log.map(({ date, author, subject }) => ({ day: date.slice(0, 10), author, subject })), historyOf };
}

function mapFolders(
  root: Root,
  memories: readonly Memory[],
  active: readonly Memory[],
  busy: readonly FolderUse[],
): ReportData["folders"] {
  const tracked = root.git
    ? gitRecords(root.project, ["ls-files", "-z"]).filter((file) => !isOfMemory(root, file))
    : [];
  const commitsIn = new Map(busy.map(({ path, commits }) => [path, commits]));
  const places = new Map(memories.map(({ id }, at) => [id, at]));
  const brought = memoriesOfFile(active);
  return [...groupBy(tracked, folderOfFile)]
    .map(([path, files]) => ({ path, files, commits: commitsIn.get(path) ?? 0 }))
    .sort((first, second) => second.commits - first.commits || second.files.length - first.files.length)
    .slice(0, MOST_FOLDERS)
    .map(({ files, ...folder }) => ({
      ...folder,
      memories: asList(files.flatMap(brought)).flatMap((id) => places.get(id) ?? []),
    }));
}
