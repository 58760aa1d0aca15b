import { existsSync, rmdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { ifPossible, MemrepoError } from "../../text/errors.js";
import { readIfPresent, withFolders } from "../../text/paths.js";
import { type BranchMove, moveBranch } from "../git/commit.js";
import type { Root } from "../root.js";
import { closeJournal, completeChange, makeChange, openJournal, prepareChange } from "./journal.js";
import { withLock } from "./lock.js";
import { changedFile, isSameContent, type Plan } from "./plan.js";
import { discardScratch } from "./whole-file.js";

/** Makes all of a plan's changes, or none. A branch's move, if given, stands or falls with them. */
export async function applyPlan(root: Root, plan: Plan, move?: BranchMove): Promise<void> {
  if (plan.length === 0 && move === undefined) return;
  await withLock(root, () => {
    const edited = plan.find((change) => !isSameContent(readIfPresent(changedFile(root, change)), change.before));
    if (edited) {
      throw new MemrepoError(
        "changed-meanwhile",
        `${edited.path} changed after memrepo read it, so nothing was written. Run the command again.`,
      );
    }
    const newFolders = new Set(plan.flatMap((change) => missingFolders(changedFile(root, change))));
    openJournal(root, plan, move);
    let completed = 0;
    try {
      // All the space is taken first, so that a full disk strikes while there is nothing to undo.
      for (const change of plan) prepareChange(root, change);
      if (move) moveBranch(root.project, move);
      for (const change of plan) {
        completeChange(root, change);
        completed += 1;
      }
    } catch (error) {
      undo(root, plan, completed, newFolders);
      closeJournal(root);
      throw error;
    }
    closeJournal(root);
  });
}

/** Should this fail too, the journal stays, and the next command finishes the plan. */
function undo(root: Root, plan: Plan, completed: number, newFolders: ReadonlySet<string>): void {
  for (const change of plan) discardScratch(changedFile(root, change));
  for (const change of plan.slice(0, completed).reverse()) makeChange(root, { ...change, after: change.before });
  for (const folder of [...newFolders].sort().reverse()) ifPossible(() => rmdirSync(folder));
}

function missingFolders(file: string): string[] {
  const folder = dirname(file);
  return folder === file || existsSync(folder) ? [] : [folder, ...missingFolders(folder)];
}

/** Removes the project's folders that an applied plan has left empty, except those that `isKept`. */
export function removeEmptiedFolders(root: Root, plan: Plan, isKept?: (folder: string) => boolean): void {
  for (const { path } of plan.filter(({ place, after }) => place === "project" && !after))
    for (const folder of withFolders(path).slice(0, -1).reverse())
      if (!isKept?.(folder)) ifPossible(() => rmdirSync(join(root.project, folder)));
}
