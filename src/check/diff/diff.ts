import { commitTree } from "../../store/commit-tree.js";
import { requireBase } from "../../store/git/base.js";
import { forkPoint } from "../../store/git/changes.js";
import { CONFIG_FILE, INDEX_FILE, POLICY_FILE, RECALL_CHECKS_FILE, TRACKED_LAYERS } from "../../store/layout.js";
import { activeMemories } from "../../store/memory.js";
import { diffPlan } from "../../store/plan-diff.js";
import { readTreeMemories, skippedWarnings } from "../../store/read-memories.js";
import { isSameText, settingsAt } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { folderTree, type Tree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";
import { guardKey } from "../guards/guards.js";
import type { GuardPreview } from "../guards/preview.js";
import { previewGuards } from "../guards/preview.js";
import { findDeadGlobs } from "../validate/dead-globs.js";
import { compareMemories, type MemoryChanges } from "./memories.js";
import { type RecallOutcome, runRecallChecks } from "./recall-checks.js";
import { compareRingZero, type EvictedEntry, type RingZeroChange } from "./ring-zero.js";
import { findStale, type StaleEntry } from "./stale.js";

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
  /** Globs that match no file. `instead` is one that does. */
  unmatched: Array<{ id: string; glob: string; instead: string | null }>;
  /** Guards that are new, or whose patterns or paths change. */
  guards: GuardPreview[];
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

  const { sizes, evicted } = compareRingZero(
    root,
    {
      tree: oldTree,
      active: activeMemories(old.memories),
      settings: (await settingsAt(root, { commit })) ?? root.settings,
    },
    { tree, active, settings: root.settings },
  );
  const changes = compareMemories(old.memories, now.memories);
  for (const entry of changes.retired)
    if (now.problems.some(({ path }) => path === entry.path)) entry.reason = "unreadable";
  const earlierGuards = new Set(activeMemories(old.memories).map(guardKey));
  const recall = await runRecallChecks(root);
  return {
    ok: recall.every(({ ok }) => ok),
    base: base.name,
    ...changes,
    stale: findStale(root, commit, active),
    unmatched: findDeadGlobs(root, active).map(({ memory, glob, instead = null }) => ({
      id: memory.id,
      glob,
      instead,
    })),
    guards: previewGuards(
      root,
      active.filter((memory) => !earlierGuards.has(guardKey(memory))),
    ),
    evicted,
    ringZero: sizes,
    governing: compareGoverning(root, oldTree, tree),
    recall,
    warnings: skippedWarnings(now.problems),
  };
}

function compareGoverning(root: Root, oldTree: Tree, tree: Tree): DiffResult["governing"] {
  return [CONFIG_FILE, POLICY_FILE, RECALL_CHECKS_FILE, INDEX_FILE].flatMap((path) => {
    const [before, after] = [oldTree.read(path), tree.read(path)];
    return isSameText(before, after) ? [] : { path, diff: diffPlan(root, [{ place: "root", path, before, after }]) };
  });
}
