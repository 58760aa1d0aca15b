import { join } from "node:path";
import { findGuardingBase } from "../check/guards/guards.js";
import { fix } from "../check/validate/fix/fix.js";
import { validate } from "../check/validate/validate.js";
import { hasModel } from "../model/ask.js";
import { fitItems, sizeOf } from "../read/load/item.js";
import { ringZeroItems, ringZeroLimit } from "../read/load/ring-zero.js";
import { ringOf } from "../read/load/told.js";
import { settleLanded } from "../review/inbox/settle.js";
import { openBranches } from "../review/promote/target.js";
import { connectedHosts } from "../setup/connect/commands.js";
import { resolveCommit } from "../store/git/base.js";
import { changedFiles } from "../store/git/changes.js";
import { placeOf } from "../store/instructions/places.js";
import { AGENTS, isPrivate, LAYER_FOLDERS, LAYERS, type Layer } from "../store/layout.js";
import { hasGuessedPaths } from "../store/memory/imported.js";
import { activeMemories, type Memory } from "../store/memory/memory.js";
import { layerTree, readMemories } from "../store/memory/read.js";
import { forgetFailures, readLastRuns } from "../store/private/hook-log.js";
import { Inbox } from "../store/private/inbox.js";
import { listLeftBehind } from "../store/private/migrate.js";
import { findReviewedBase } from "../store/reviewed.js";
import { isOfMemory, projectPath, type Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { trustedCommit, type View } from "../store/view.js";
import { explainSystemError, MemrepoError } from "../text/errors.js";
import { toShellWord } from "../text/shell.js";
import { findDrift } from "./drift.js";
import {
  connectionProblems,
  fileProblems,
  guessedProblem,
  hookProblem,
  noticesOf,
  recentFailures,
  ringZeroProblems,
  settingProblems,
} from "./problems.js";
import { describeRepeated } from "./repeated.js";
import {
  PROBLEM_KINDS,
  type RingZeroUse,
  readSwitches,
  type StatusOptions,
  type StatusProblem,
  type StatusResult,
} from "./result.js";

/** The health of a root. A part that cannot be checked is a problem, not an error. */
export async function status(root: Root, { team = false, dismiss = false }: StatusOptions = {}): Promise<StatusResult> {
  if (dismiss) forgetFailures(root);
  const unchecked: StatusProblem[] = [];
  function failed<Part>(part: string, fallback: Part, thrown: unknown): Part {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) throw error;
    const message = `Could not check ${part}. ${error.message}`;
    unchecked.push({ kind: "unchecked", message, fix: "<editor> <the file that is named>" });
    return fallback;
  }
  function check<Part>(part: string, fallback: Part, read: () => Part): Part {
    try {
      return read();
    } catch (thrown) {
      return failed(part, fallback, thrown);
    }
  }
  const checkOwn: typeof check = (part, fallback, read) => (team ? fallback : check(part, fallback, read));

  const read = LAYERS.filter((layer) => layer !== "evidence").map((layer) =>
    (isPrivate(layer) ? checkOwn : check)(layer, { memories: [], problems: [] }, () => readMemories(root, [layer])),
  );
  const memories = read.flatMap((part) => part.memories);
  const active = activeMemories(memories);
  const sessions = checkOwn("evidence", 0, () => countSessions(root));
  const countIn = (layer: Layer): number =>
    layer === "evidence" ? sessions : active.filter((memory) => memory.layer === layer).length;
  const findings = check("the files", [], () => validate(root).findings);
  const hasErrors = findings.some(({ severity }) => severity === "error");
  const remaining = hasErrors ? ((await fix(root, { dryRun: true }).catch(() => undefined))?.findings ?? findings) : [];
  const { damaged, ...inbox } = checkOwn("the inbox", EMPTY_INBOX, () => surveyInbox(root));
  const connections = checkOwn("the agents' settings", [], () => connectedHosts(root));
  const runs = checkOwn("the hooks' last runs", {}, () => readLastRuns(root));

  const ofHosts = checkOwn("the connections", [], () => connectionProblems(root, connections));
  const repeated = checkOwn("repeated corrections", [], () => describeRepeated(root));
  const leftBehind = checkOwn("older private files", [], () => listLeftBehind(root));
  const facts = {
    layers: Object.fromEntries(LAYERS.map((layer) => [layer, countIn(layer)])) as Record<Layer, number>,
    privateDir: root.privateDir,
    inactive: memories.length - active.length,
    ringZero: check("Ring 0", [], () => measureRingZero(root, active)),
    ...inbox,
    stale: noticesOf("stale", findings),
    overdue: noticesOf("overdue", findings),
    guessed: active.filter(hasGuessedPaths).map(({ id }) => id),
    unreadable: read.flatMap((part) => part.problems).map(({ path, message }) => ({ path, message })),
    switches: readSwitches(root),
    guards: { count: active.filter(({ guard }) => guard).length, enabled: root.settings["guards.enabled"] },
    hosts: connections.map((host) => ({ ...host, lastRun: runs[host.agent] ?? null })),
    hasModel: hasModel(root.settings),
    failures: checkOwn("the hooks' failures", [], () => recentFailures(root)),
  };
  const drift = await findDrift(root).catch((error: unknown) => failed("the instruction files", [], error));
  const hasGuards = !team && root.git && facts.guards.count > 0 && facts.guards.enabled;
  const problems = [
    ...settingProblems(root, !team),
    ...unchecked,
    ...ofHosts,
    ...facts.failures.map(hookProblem),
    ...fileProblems(root, memories, facts.unreadable, { findings, remaining }),
    ...damaged.map((message): StatusProblem => {
      const file = toShellWord(join(root.privateDir, /\S+\.json/.exec(message)?.[0] ?? ""));
      return { kind: "inbox", message, fix: `mv ${file} ${file}.damaged` };
    }),
    ...drift.map(({ message, fix }): StatusProblem => ({ kind: "drift", message, fix })),
    ...repeated.flatMap(({ id, message, fix }): StatusProblem[] =>
      active.some((memory) => memory.id === id) ? [{ kind: "repeated", id, message, fix }] : [],
    ),
    ...leftBehind.map(
      (file): StatusProblem => ({
        kind: "left-behind",
        message: `${file} is not read: an older memrepo wrote it, and it could not be taken to ${root.privateDir}. Update every memrepo here, and copy what you need from it.`,
        fix: `mv ${toShellWord(file)} <a folder outside the project>`,
      }),
    ),
    ...(hasGuards && !(await findGuardingBase(root)) ? [NO_BASE] : []),
    ...active.filter(hasGuessedPaths).map(guessedProblem),
    ...ringZeroProblems(root, active),
  ].sort((first, second) => PROBLEM_KINDS.indexOf(first.kind) - PROBLEM_KINDS.indexOf(second.kind));
  return { ok: problems.length === 0, ...facts, problems };
}

/** The one list that `status`, `stats`, the page and the CI summary show. What is not committed counts as private. */
export async function findProblems(
  root: View,
  { withPrivate }: { withPrivate: boolean },
): Promise<Pick<StatusResult, "problems" | "ringZero">> {
  const trusted = trustedCommit(root);
  // Problems quote the working tree, which such a reader may not pass on.
  if (trusted && changedFiles(root.project, trusted).some((file) => isOfMemory(root, file) || placeOf(file))) {
    const message = 'trust is reviewed and the files here differ from the base, so only "memrepo status" checks them.';
    return { problems: [{ kind: "unchecked", message, fix: `git switch --detach ${trusted}` }], ringZero: [] };
  }
  const { problems, ringZero } = await status(root, { team: !withPrivate });
  if (withPrivate) return { problems, ringZero };
  const changed = root.git && resolveCommit(root.project, "HEAD") && new Set(changedFiles(root.project, "HEAD"));
  return {
    problems: problems.filter(({ path }) => !path || (changed && !changed.has(projectPath(root, path)))),
    ringZero: ringZero.map((use) => ({ ...use, omitted: [] })),
  };
}

const NO_BASE: StatusProblem = {
  kind: "guard",
  message:
    'Guards only warn and refuse nothing, since this clone has no reviewed branch. Name it, or run "git remote set-head origin --auto".',
  fix: "memrepo config set base <branch>",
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
