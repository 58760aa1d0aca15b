import { applyPlan } from "../../store/apply.js";
import type { Proposal } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { withLockUnless } from "../../store/lock.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { describeInbox, type InboxResult, markShown } from "./inbox.js";
import { receiveProposal } from "./receive.js";
import { judgingTrees, readRejections } from "./rejections.js";
import { receiveRevision, withdrawOthers } from "./revisions.js";
import { settleLanded } from "./settle.js";

export interface DeliveryOptions {
  /** How far each session's evidence has now been distilled, in bytes. */
  progress?: ReadonlyMap<string, number>;
  /** What to call each proposal that comes from no turn, should it be turned away. */
  labels?: readonly string[];
  /** Nobody will see the result, so the candidates do not count as shown. */
  background?: boolean;
  /** These are all the revisions that are due, so any other that is pending is out of date. */
  withdrawsOthers?: boolean;
  dryRun?: boolean;
}

export interface Delivery extends InboxResult {
  /** What was turned away. The text is left out, since it may be the reason. */
  discarded: Array<{ evidence: string; reason: string }>;
}

/** The one way into the inbox, for every distiller. */
export async function deliver(root: Root, proposals: readonly Proposal[], options: DeliveryOptions): Promise<Delivery> {
  return withLockUnless(options.dryRun, root, async () => {
    const box = new Inbox(root);
    const base = findReviewedBase(root);
    settleLanded(root, box, base);
    const trees = proposals.length === 0 ? [] : judgingTrees(root, base);
    const isRejected = readRejections(trees);
    if (options.withdrawsOthers) withdrawOthers(box, proposals);
    const discarded = proposals.flatMap((proposal, index) => {
      if (proposal.revision) {
        receiveRevision(box, proposal, proposal.revision, trees);
        return [];
      }
      const reason = receiveProposal(root, box, proposal, isRejected);
      const [seen] = proposal.sightings;
      return reason
        ? { evidence: seen ? `${seen.session}#${seen.turn}` : (options.labels?.[index] ?? `item ${index + 1}`), reason }
        : [];
    });
    box.writeProgress(new Map([...box.readProgress(), ...(options.progress ?? [])]));

    const result = describeInbox(root, box);
    if (!options.background) markShown(box, result);
    if (!options.dryRun) await applyPlan(root, box.plan());
    return { ...result, discarded };
  });
}
