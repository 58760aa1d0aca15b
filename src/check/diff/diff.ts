import { load } from "../../read/load/load.js";
import { type CitationCheck, checkCitation } from "../../store/cite/check.js";
import { type Citation, citesOf, describeCitation, projectReader } from "../../store/cite/citation.js";
import { findStaleMentions } from "../../store/cite/stale.js";
import type { StaleMention } from "../../store/cite/stale-notes.js";
import { CitationChecker } from "../../store/cite/survey.js";
import { requireBase } from "../../store/git/base.js";
import { changedFiles, forkPoint } from "../../store/git/changes.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { readFilesAt } from "../../store/git/objects.js";
import {
  AGENTS,
  CONFIG_FILE,
  INDEX_FILE,
  POLICY_FILE,
  RECALL_CHECKS_FILE,
  TRACKED_LAYERS,
} from "../../store/layout.js";
import { activeMemories, listOf, type Memory, textOf } from "../../store/memory/memory.js";
import { readTreeMemories, skippedWarnings } from "../../store/memory/read.js";
import { isSameText, settingsAt } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { folderTree, type Tree } from "../../store/tree.js";
import { viewAsMerged } from "../../store/view.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { readYaml } from "../../store/yaml/read.js";
import { isYamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { positionAt } from "../../text/lines.js";
import { flatMapWithProgress } from "../../text/progress.js";
import { guardKey, toActiveGuards } from "../guards/guards.js";
import { type GuardHistory, replayGuards } from "../guards/history.js";
import { findDeadGlobs } from "../validate/rules/staleness.js";
import {
  compareMemories,
  compareRingZero,
  type DiffEntry,
  type EvictedEntry,
  findLostLines,
  type MemoryChanges,
  type RingZeroChange,
  toEntry,
} from "./memories.js";

export interface DiffOptions {
  /** Default: the reviewed branch. */
  base?: string;
}

export interface DiffResult extends MemoryChanges {
  /** False when a recall check fails. */
  ok: boolean;
  base: string;
  /** Memories whose cited code this branch changes. */
  stale: StaleEntry[];
  /** Lines of memories and instruction files that name what this branch removes. */
  staleMentions: StaleMention[];
  /** Globs that match no file. `instead` is one that does. */
  unmatched: Array<{ id: string; glob: string; instead: string | null }>;
  /** Guards that are new, or whose patterns or paths change. */
  guards: GuardHistory[];
  /** Where instruction files and memory have come apart. */
  drift: Array<{ path: string; message: string; fix: string }>;
  /** Rules that Ring 0 has no room for because of this branch. */
  evicted: EvictedEntry[];
  ringZero: RingZeroChange[];
  /** Changes to the files that govern the root. */
  governing: Array<{ path: string; diff: string }>;
  recall: RecallOutcome[];
  warnings: string[];
}

/** What this branch, uncommitted edits included, changes in what agents are told. */
export async function diff(root: Root, options: DiffOptions): Promise<Omit<DiffResult, "drift">> {
  if (!root.git)
    throw new MemrepoError(
      "no-git",
      `${root.project} is not in a git repository, so there is no base to compare with.`,
    );
  const base = requireBase(root.project, options.base ?? root.settings.base);
  const commit = forkPoint(root.project, base);
  const [oldTree, tree] = [commitTree(root, commit), folderTree(root.dir)];
  const [old, now] = [readTreeMemories(oldTree, TRACKED_LAYERS), readTreeMemories(tree, TRACKED_LAYERS)];
  const active = activeMemories(now.memories);

  const oldActive = activeMemories(old.memories);
  const oldSettings = (await settingsAt(root, { commit })) ?? root.settings;
  const before = { tree: oldTree, active: oldActive, settings: oldSettings };
  const { sizes, evicted } = compareRingZero(root, before, { tree, active, settings: root.settings });
  const changes = compareMemories(old.memories, now.memories);
  for (const entry of changes.retired)
    if (now.problems.some(({ path }) => path === entry.path)) entry.reason = "unreadable";
  const earlierGuards = new Set(oldActive.map(guardKey));
  const newGuards = active.filter((memory) => !earlierGuards.has(guardKey(memory)));
  const past = replayGuards(root, toActiveGuards(newGuards, false), undefined, base.commit);
  const checker = new CitationChecker(root);
  const deadGlobs = findDeadGlobs(root, active, checker.history);
  const recall = await runRecallChecks(root);
  return {
    ok: recall.every(({ ok }) => ok),
    base: base.name,
    ...changes,
    stale: findStale(root, commit, active, checker),
    staleMentions: findStaleMentions(root, { since: commit, history: checker.history, warnings: past.warnings }),
    unmatched: deadGlobs.map(({ memory, glob, instead = null }) => ({ id: memory.id, glob, instead })),
    guards: past.guards,
    evicted,
    ringZero: sizes,
    governing: compareGoverning(root, oldTree, tree),
    recall,
    warnings: [...skippedWarnings(now.problems), ...past.warnings, ...findLostLines(changes, now.memories)],
  };
}

function compareGoverning(root: Root, oldTree: Tree, tree: Tree): DiffResult["governing"] {
  return [CONFIG_FILE, POLICY_FILE, RECALL_CHECKS_FILE, INDEX_FILE].flatMap((path) => {
    const [before, after] = [oldTree.read(path), tree.read(path)];
    return isSameText(before, after) ? [] : { path, diff: diffPlan(root, [{ place: "root", path, before, after }]) };
  });
}

export interface StaleEntry extends DiffEntry {
  /** `to` is where moved code is now. */
  cites: Array<{ cite: string; state: "changed" | "moved" | "gone"; to?: string }>;
}

/** The memories whose cited code has changed since a commit, unless they were confirmed against the new code. */
function findStale(root: Root, commit: string, active: readonly Memory[], checker: CitationChecker): StaleEntry[] {
  const cited = new Set(active.flatMap((memory) => citesOf(memory).map(({ path }) => path)));
  if (cited.size === 0) return [];
  const touched = changedFiles(root.project, commit).filter((path) => cited.has(path));
  const blobs = readFilesAt(root.project, commit, touched);
  const earlier = new Map(touched.map((path, index) => [path, blobs[index]]));
  const readNow = projectReader(root);

  function changeOf(citation: Citation): StaleEntry["cites"] {
    if (!earlier.has(citation.path)) return [];
    const [old, now] = [checkCitation((path) => earlier.get(path), citation), checkCitation(readNow, citation)];
    const isConfirmed = now.state === "fresh" && (citation.hash !== undefined || old.state === "gone");
    if (isConfirmed || hashOf(old) === hashOf(now)) return [];
    const [cite, standing] = [describeCitation(citation), checker.standingOf(citation)];
    if (standing.state === "moved") return [{ cite, state: "moved", to: describeCitation(standing.current) }];
    return [{ cite, state: now.state === "gone" ? "gone" : "changed" }];
  }

  return flatMapWithProgress(root, "Checking citations", active, (memory) => {
    const cites = citesOf(memory).flatMap(changeOf);
    return cites.length === 0 ? [] : { ...toEntry(memory), cites };
  });
}

function hashOf(check: CitationCheck): string | undefined {
  return check.state === "gone" ? undefined : check.current.hash;
}

/** "This task must load that memory." */
interface RecallCheck {
  task: string;
  path: string[];
  command: string;
  agent: string | undefined;
  loads: string[];
}

export interface RecallOutcome {
  /** The task, or the files or the command when the check has none. */
  task: string;
  ok: boolean;
  /** The ids that should have loaded and did not. */
  missing: string[];
}

const KEYS = ["task", "path", "command", "agent", "loads"];

/** Runs the committed checks on the files as they are, as if the branch were merged. */
async function runRecallChecks(root: Root): Promise<RecallOutcome[]> {
  const outcomes: RecallOutcome[] = [];
  for (const { loads, ...request } of readChecks(root)) {
    const { items } = await load(viewAsMerged(root), request);
    const missing = loads.filter((id) => !items.some((item) => item.id === id.normalize("NFC")));
    outcomes.push({
      task: request.task || request.path.join(", ") || request.command || "any session",
      ok: missing.length === 0,
      missing,
    });
  }
  return outcomes;
}

function readChecks(root: Root): RecallCheck[] {
  const bytes = folderTree(root.dir).read(RECALL_CHECKS_FILE);
  const text = bytes ? toLf(decodeText(bytes, RECALL_CHECKS_FILE)) : "";
  if (text.length > LIMITS.yamlLength)
    throw invalid(`it is over the limit of ${LIMITS.yamlLength} characters; shorten it`);
  const { fields, problem } = readYaml(text);
  if (problem) throw invalid(`line ${positionAt(text, problem.offset).line}: ${problem.message}`);
  const { checks = "", ...others } = fields;
  if (Object.keys(others).length > 0 || !(checks === "" || Array.isArray(checks)))
    throw invalid('expected only a list under "checks:"');
  if (checks.length > LIMITS.recallChecks) throw invalid(`it has more than ${LIMITS.recallChecks} checks; keep fewer`);
  return [...checks].map(toCheck);
}

function toCheck(entry: YamlValue, index: number): RecallCheck {
  const fields = isYamlMap(entry) ? entry : {};
  const unknown = Object.keys(fields).find((key) => !KEYS.includes(key));
  if (unknown) throw invalid(`check ${index + 1} has the unknown field "${unknown}"; use ${KEYS.join(", ")}`);
  const loads = listOf(fields.loads);
  if (loads.length === 0) throw invalid(`check ${index + 1} needs "loads:" with the ids that must load`);
  const agent = textOf(fields.agent) || undefined;
  if (agent !== undefined && !AGENTS.some((known) => known === agent))
    throw invalid(`check ${index + 1} has the unknown agent "${agent}"; use ${AGENTS.join(", ")}`);
  return { task: textOf(fields.task), path: listOf(fields.path), command: textOf(fields.command), agent, loads };
}

function invalid(cause: string): MemrepoError {
  return new MemrepoError("invalid-recall-checks", `${RECALL_CHECKS_FILE}: ${cause}.`);
}
