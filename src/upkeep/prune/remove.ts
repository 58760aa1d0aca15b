import { rmSync } from "node:fs";
import { writePages } from "../../learn/capture/compress/compress.js";
import { applyPlan } from "../../store/apply.js";
import { Cursors } from "../../store/cursors.js";
import { readTurns } from "../../store/evidence.js";
import { SIDECAR } from "../../store/layout.js";
import type { Plan } from "../../store/plan.js";
import { Stage } from "../../store/plan.js";
import { privateFile } from "../../store/private.js";
import { markOf, parsePruned, prunedPath, renderPruned } from "../../store/pruned.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { Expired } from "./expired.js";

/** A plan holds what it removes, in memory and in its journal. */
const BYTES_PER_PLAN = 32 * 1024 * 1024;
const DERIVED = /\/(?:search|vectors)\/(?:evidence|sessions)[.-][^/]+$/;

/** Removes files, and all that remembers their words or a place in them. The caller holds the locks. */
export async function removeFiles(root: Root, items: readonly Expired[]): Promise<void> {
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
