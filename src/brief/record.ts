import { parseJson } from "../model/request.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { applyPlan } from "../store/write/apply.js";
import { withLock } from "../store/write/lock.js";
import { Stage } from "../store/write/plan.js";

/** Rewrites a private JSON file under the lock. */
export function writeRecord(root: Root, path: string, compute: () => unknown): Promise<void> {
  return withLock(root, async () => {
    const stage = new Stage(folderTree(root.privateDir), "private");
    stage.write(path, Buffer.from(`${JSON.stringify(compute())}\n`));
    await applyPlan(root, stage.plan());
  });
}

/** A private list of what has been dealt with. If it is lost, the work is only asked for again. */
export function readRecord({ privateDir }: Root, path: string): Set<string> {
  const stored = parseJson(String(folderTree(privateDir).read(path)));
  return new Set(Array.isArray(stored) ? stored : []);
}

export function addToRecord(root: Root, path: string, keys: readonly string[]): Promise<void> {
  return writeRecord(root, path, () => [...new Set([...readRecord(root, path), ...keys])]);
}
