import { findGuardingBase } from "../check/guards/guards.js";
import { validate } from "../check/validate/validate.js";
import { hasModel } from "../model/ask.js";
import { fitItems, sizeOf } from "../read/load/item.js";
import { ringZeroItems, ringZeroLimit } from "../read/load/ring-zero.js";
import { ringOf } from "../read/load/told.js";
import { settleLanded } from "../review/inbox/settle.js";
import { openBranches } from "../review/promote/target.js";
import { connectedHosts } from "../setup/connect/commands.js";
import { AGENTS, LAYER_FOLDERS, LAYERS, type Layer } from "../store/layout.js";
import { hasGuessedPaths } from "../store/memory/imported.js";
import { activeMemories, type Memory } from "../store/memory/memory.js";
import { layerTree, readMemories } from "../store/memory/read.js";
import { readLastRuns } from "../store/private/hook-log.js";
import { Inbox } from "../store/private/inbox.js";
import { listLeftBehind } from "../store/private/migrate.js";
import { findReviewedBase } from "../store/reviewed.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { explainSystemError, MemrepoError } from "../text/errors.js";
import { findDrift } from "./drift.js";
import {
  connectionProblems,
  fileProblems,
  guessedProblems,
  hookProblem,
  OVERDUE_RULES,
  recentFailures,
  reviewProblems,
  ringZeroProblems,
  STALE_RULES,
  settingProblems,
} from "./problems.js";
import { describeRepeated } from "./repeated.js";
import { type FileNotice, type RingZeroUse, readSwitches, type StatusProblem, type StatusResult } from "./result.js";

/** The health of a root. It writes nothing, and a part that cannot be checked is a problem, not an error. */
export async function status(root: Root, { withPrivate = true } = {}): Promise<StatusResult> {
  const unchecked: StatusProblem[] = [];
  function check<Part>(part: string, fix: string, fallback: Part, read: () => Part): Part {
    try {
      return read();
    } catch (thrown) {
      const error = explainSystemError(thrown);
      if (!(error instanceof MemrepoError)) throw error;
      unchecked.push({ kind: "unchecked", message: `Could not check ${part}. ${error.message}`, fix });
      return fallback;
    }
  }

  const read = LAYERS.filter((layer) => layer !== "evidence").map((layer) =>
    check(layer, `memrepo list --layer ${layer}`, { memories: [], problems: [] }, () => readMemories(root, [layer])),
  );
  const memories = read.flatMap((part) => part.memories);
  const active = activeMemories(memories);
  const sessions = check("evidence", "memrepo distill", 0, () => countSessions(root));
  const countIn = (layer: Layer): number =>
    layer === "evidence" ? sessions : active.filter((memory) => memory.layer === layer).length;
  const findings = check("the files", "memrepo validate", [], () => validate(root).findings);
  const noticesOf = (rules: string[]): FileNotice[] =>
    findings.filter(({ rule }) => rules.includes(rule)).map(toNotice);
  const { damaged, ...inbox } = check("the inbox", "memrepo inbox", EMPTY_INBOX, () => surveyInbox(root));
  const connections = check("the agents' settings", "memrepo connect <agent>", [], () => connectedHosts(root));
  const runs = check("the hooks' last runs", "memrepo validate", {}, () => readLastRuns(root));

  const ofHosts = check("the connections", "memrepo connect <agent>", [], () => connectionProblems(root, connections));
  const repeated = check("repeated corrections", "memrepo stats", [], () => describeRepeated(root));
  const leftBehind = check("older private files", "memrepo validate", [], () => listLeftBehind(root));
  const facts = {
    layers: Object.fromEntries(LAYERS.map((layer) => [layer, countIn(layer)])) as Record<Layer, number>,
    privateDir: root.privateDir,
    inactive: memories.length - active.length,
    ringZero: check("Ring 0", "memrepo load", [], () => measureRingZero(root, active)),
    ...inbox,
    stale: noticesOf(STALE_RULES),
    overdue: noticesOf(OVERDUE_RULES),
    guessed: active.filter(hasGuessedPaths).map(({ id }) => id),
    unreadable: read.flatMap((part) => part.problems).map(toNotice),
    switches: readSwitches(root),
    guards: { count: active.filter(({ guard }) => guard).length, enabled: root.settings["guards.enabled"] },
    hosts: connections.map((host) => ({ ...host, lastRun: runs[host.agent] ?? null })),
    hasModel: hasModel(root.settings),
    failures: check("the hooks' failures", "memrepo validate", [], () => recentFailures(root)),
  };
  const drift = await findDrift(root).catch((error: unknown) =>
    check("the instruction files", "memrepo export --check", [], () => {
      throw error;
    }),
  );
  const isUnenforced = root.git && facts.guards.count > 0 && facts.guards.enabled && !(await findGuardingBase(root));
  const problems = [
    ...settingProblems(root),
    ...unchecked,
    ...ofHosts,
    ...facts.failures.map(hookProblem),
    ...fileProblems(facts.unreadable, findings),
    ...damaged.map((message): StatusProblem => ({ kind: "inbox", message, fix: "memrepo inbox" })),
    ...drift.map(({ message, fix }): StatusProblem => ({ kind: "drift", message, fix })),
    ...repeated.flatMap(({ id, message, fix }): StatusProblem[] =>
      active.some((memory) => memory.id === id) ? [{ kind: "repeated", message, fix }] : [],
    ),
    ...leftBehind.map(
      (file): StatusProblem => ({
        kind: "left-behind",
        message: `${file} is not read: an older memrepo wrote it, and it could not be taken to ${root.privateDir}.`,
        fix: "Update every memrepo here, copy what you need from the file, and delete it.",
      }),
    ),
    ...(isUnenforced ? [NO_BASE] : []),
    ...guessedProblems(facts.guessed),
    ...ringZeroProblems(facts.ringZero),
    ...reviewProblems("stale", facts.stale, memories),
    ...reviewProblems("overdue", facts.overdue, memories),
  ].filter(({ kind }) => withPrivate || !["inbox", "hook", "connection", "repeated", "left-behind"].includes(kind));
  return { ok: problems.length === 0, ...facts, problems };
}

/** The one list that `status`, `stats`, the page and the CI summary show. */
export async function findProblems(root: Root, options: { withPrivate: boolean }): Promise<StatusProblem[]> {
  return (await status(root, options)).problems;
}

const NO_BASE: StatusProblem = {
  kind: "settings",
  message: "Guards only warn and refuse nothing, since this clone has no reviewed branch.",
  fix: "git remote set-head origin --auto, or memrepo config set base <branch>",
};

type InboxSurvey = Record<"waiting" | "branches" | "damaged", string[]>;

const EMPTY_INBOX: InboxSurvey = { waiting: [], branches: [], damaged: [] };

// The inbox's plan is never applied: no round counts as settled.
function surveyInbox(root: Root): InboxSurvey {
  const box = new Inbox(root);
  const isTravelling = root.git && box.candidates.some(({ promotion }) => promotion?.branch);
  if (isTravelling) settleLanded(root, box, findReviewedBase(root));
  return {
    waiting: box.pending().map(({ id }) => id),
    branches: isTravelling ? openBranches(root.project, box) : [],
    damaged: box.warnings,
  };
}

function countSessions(root: Root): number {
  const { files } = layerTree(root, "evidence").list(LAYER_FOLDERS.evidence);
  return files.filter((path) => path.endsWith(".jsonl")).length;
}

function measureRingZero(root: Root, active: Memory[]): RingZeroUse[] {
  const budget = ringZeroLimit(root.settings);
  const named = new Set(active.flatMap((memory) => (ringOf(memory) === 0 ? memory.appliesTo : [])));
  return ["all", ...AGENTS.filter((agent) => named.has(agent))].map((agent) => {
    const { text, dropped } = fitItems(ringZeroItems(root, folderTree(root.dir), active, agent), budget);
    return { agent, ...sizeOf(text), budget, omitted: dropped.map(({ id }) => id) };
  });
}

function toNotice({ path, message }: FileNotice): FileNotice {
  return { path, message };
}
