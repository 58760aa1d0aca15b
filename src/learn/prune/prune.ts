import { rmSync } from "node:fs";
import { hasModel } from "../../model/ask.js";
import { SIDECAR } from "../../store/layout.js";
import { isSealed } from "../../store/memory/draft.js";
import { Cursors } from "../../store/private/cursors.js";
import {
  listSessions,
  markOf,
  parsePruned,
  prunedPath,
  readTurns,
  renderPruned,
} from "../../store/private/evidence.js";
import { Inbox } from "../../store/private/inbox.js";
import { privateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { describeSettingProblem } from "../../store/settings/resolve.js";
import { folderTree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLock } from "../../store/write/lock.js";
import { type Plan, Stage } from "../../store/write/plan.js";
import { writePages } from "../capture/compress.js";
import { type Expired, findExpired, findReferrers } from "./expired.js";

export interface PruneOptions {
  /** Is shown what would go, before it goes. Unless it answers true, nothing is removed. */
  confirm?: (preview: PruneResult) => boolean | Promise<boolean>;
  dryRun?: boolean;
}

export interface PruneResult {
  /** What was removed or, when `written` is false, what would be. */
  removed: Expired[];
  /** What is past its retention, and stays all the same. */
  kept: Array<Expired & { reason: string }>;
  /** The policy, in days; 0 keeps for ever. */
  retention: { evidenceDays: number; sessionDays: number; hookDays: number };
  written: boolean;
  warnings: string[];
}

/** Removes the private state that is past the user's retention, distilled, and named by nothing. */
export async function prune(root: Root, { confirm, dryRun }: PruneOptions): Promise<PruneResult> {
  const preview = dryRun || confirm ? previewPrune(root) : undefined;
  if (preview && (dryRun || preview.removed.length === 0 || !(await confirm?.(preview)))) return preview;

  const shown = preview && new Set(preview.removed.map(({ path }) => path));
  const work = async (): Promise<PruneResult> => {
    // Time has passed since the preview: only what was shown, and may still go, goes.
    const result = previewPrune(root);
    const removed = result.removed.filter(({ path }) => shown?.has(path) ?? true);
    await removeFiles(root, removed);
    return { ...result, removed, written: removed.length > 0 };
  };
  return withLock(root, () => withLock(root, work, "evidence"));
}

function previewPrune(root: Root): PruneResult {
  const { settings, settingProblems } = root;
  const expired = findExpired(root);
  const reasons = findReasonsToKeep(
    root,
    expired.filter(({ kind }) => kind !== "hook"),
  );
  return {
    removed: expired.filter((item) => !reasons.has(item)),
    kept: [...reasons].map(([item, reason]) => ({ ...item, reason })),
    retention: {
      evidenceDays: settings["retention.evidenceDays"],
      sessionDays: settings["retention.sessionDays"],
      hookDays: settings["retention.hookDays"],
    },
    written: false,
    warnings: settingProblems.filter(({ name }) => name?.startsWith("retention")).map(describeSettingProblem),
  };
}

function findReasonsToKeep(root: Root, expired: readonly Expired[]): Map<Expired, string> {
  const reasons = new Map<Expired, string>();
  if (expired.length === 0) return reasons;
  const box = new Inbox(root);
  const cursors = new Cursors(root);
  const readers = hasModel(root.settings) ? (["rules", "model"] as const) : (["rules"] as const);
  const unread = listSessions(root).filter((evidence) =>
    readers.some((reader) => cursors.offset(reader, evidence) < evidence.size),
  );
  const undistilled = new Set(unread.map(({ session }) => session));
  const referrers = findReferrers(root, box, expired);
  const tree = folderTree(root.privateDir);
  for (const item of expired) {
    const { kind, path, session } = item;
    if (kind === "note" && !isSealed(tree.read(path) ?? Buffer.alloc(0))) reasons.set(item, "you wrote or edited it");
    else if (session !== undefined && undistilled.has(session)) reasons.set(item, "not distilled yet");
    else if (referrers.has(item)) reasons.set(item, `referenced by ${referrers.get(item)}`);
  }
  return reasons;
}

/** A plan holds what it removes, in memory and in its journal. */
const BYTES_PER_PLAN = 32 * 1024 * 1024;
const DERIVED = /\/(?:search|vectors)\/(?:evidence|sessions)[.-][^/]+$/;

/** Removes files, and all that remembers their words or a place in them. The caller holds the locks. */
async function removeFiles(root: Root, items: readonly Expired[]): Promise<void> {
  const isIndexed = items.some(({ kind }) => kind !== "hook");
  // Before, since after a kill nothing would be left to prune; and after, since a search may have run meanwhile.
  if (isIndexed) dropIndexes(root);
  let [batch, bytes]: [Expired[], number] = [[], 0];
  for (const item of items) {
    batch.push(item);
    bytes += item.bytes;
    if (bytes < BYTES_PER_PLAN && item !== items.at(-1)) continue;
    await applyPlan(root, planRemoval(root, batch));
    [batch, bytes] = [[], 0];
  }
  if (isIndexed) dropIndexes(root);
}

function planRemoval(root: Root, items: readonly Expired[]): Plan {
  const stage = new Stage(folderTree(root.privateDir), "private");
  const cursors = new Cursors(root);
  const noted = cursors.notes();
  for (const { kind, path, session } of items) {
    if (kind === "evidence" && session !== undefined) {
      const pruned = parsePruned(stage.read(prunedPath(session)));
      for (const turn of readTurns(privateFile(root, path))) pruned.set(turn.id, markOf(turn));
      stage.write(prunedPath(session), renderPruned(pruned));
      stage.write(path.replace(/\.jsonl$/, ".name"), undefined);
      cursors.forget(session);
      noted.delete(session);
    }
    const progress = kind === "note" && session !== undefined ? noted.get(session) : undefined;
    if (progress) cursors.set(progress.session, { notes: { ...progress, parts: [] } });
    stage.write(path, undefined);
  }
  if (items.every(({ kind }) => kind === "hook")) return stage.plan();

  writePages(stage, [...cursors.notes().values()]);
  return [...cursors.plan(), ...stage.plan()];
}

/** A search index would only mark the removed files as dead, and keep their words. The next search builds it again. */
function dropIndexes(root: Root): void {
  for (const path of folderTree(root.privateDir).list(`${SIDECAR}/cache`).files) {
    if (DERIVED.test(path)) rmSync(privateFile(root, path), { force: true });
  }
}
