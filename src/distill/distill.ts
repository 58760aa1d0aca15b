import { Inbox } from "../inbox/files.js";
import { describeInbox, type InboxResult } from "../inbox/inbox.js";
import { receiveProposal } from "../inbox/receive.js";
import { readRejections } from "../inbox/rejections.js";
import { applyPlan } from "../store/apply.js";
import { commitTree } from "../store/commit-tree.js";
import { listSessions, readTurns } from "../store/evidence.js";
import { withLockUnless } from "../store/lock.js";
import { findReview } from "../store/review.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import type { Turn } from "../store/turn.js";
import { count } from "../text/lines.js";
import { toProposal } from "./proposal.js";
import { extractStatements } from "./rules/index.js";

const TURNS_PER_BATCH = 200;

export interface DistillOptions {
  dryRun?: boolean;
}

export interface DistillResult extends InboxResult {
  /** What this call turned away. The text is left out, since it may be the reason. */
  discarded: Array<{ evidence: string; reason: string }>;
}

/** Reads the evidence that is new since the last call, and puts what is worth keeping in the inbox. */
export async function distill(root: Root, { dryRun }: DistillOptions): Promise<DistillResult> {
  return withLockUnless(dryRun, root, async () => {
    const box = new Inbox(root);
    const { base } = findReview(root);
    const rejected = readRejections([folderTree(root.dir), ...(base ? [commitTree(root, base.commit)] : [])]);
    const progress = box.readProgress();
    const discarded: DistillResult["discarded"] = [];

    for (const { session, file, path, size } of listSessions(root).sort((a, b) => a.mtimeMs - b.mtimeMs)) {
      const done = progress.get(session) ?? 0;
      if (done === size) continue;
      const turns = readTurns(file, done < size ? done : 0);
      for (const batch of inBatches(turns)) {
        for (const statement of extractStatements(batch)) {
          const reason = receiveProposal(box, toProposal(statement, session), rejected);
          if (reason) discarded.push({ evidence: `${session}#${statement.turnId}`, reason });
        }
      }
      progress.set(session, turns.offset);
      if (turns.damaged > 0) box.warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
    }

    box.writeProgress(progress);
    if (!dryRun) await applyPlan(root, box.plan());
    return { ...describeInbox(root, box), discarded };
  });
}

/** A batch ends after a human's turn, so that the assistant's words stay with the reply that they explain. */
function* inBatches(turns: Iterable<Turn>): Generator<Turn[]> {
  let batch: Turn[] = [];
  for (const turn of turns) {
    batch.push(turn);
    if (batch.length >= TURNS_PER_BATCH * (turn.role === "user" ? 1 : 2)) {
      yield batch;
      batch = [];
    }
  }
  yield batch;
}
