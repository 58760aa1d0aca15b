import type { Candidate, Proposal } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import { Inbox } from "../../store/private/inbox.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { describeInbox, type InboxResult, markShown } from "./inbox.js";
import { receiveProposal, receiveRevision, withdrawOthers } from "./receive.js";
import { judgingTrees, readRejections, settleLanded } from "./settle.js";

export interface DeliveryOptions {
  /** How far each session's evidence has now been distilled, in bytes. */
  progress?: ReadonlyMap<string, number>;
  /** An agent's list. Its author has seen only its own items, and can mend one that the gates refuse. */
  isList?: boolean;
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

/** What became of one item of a list. */
export interface Outcome {
  /** From 0. */
  index: number;
  outcome: "added" | "repeat" | "replaced" | "dropped";
  reason: string;
  candidate_id: string | null;
}

/** The one way into the inbox, for every distiller. */
export async function deliver(root: Root, proposals: readonly Proposal[], options: DeliveryOptions): Promise<Delivery> {
  const { outcomes, ...delivery } = await deliverItems(root, proposals, options);
  return delivery;
}

/** `deliver`, which also says what became of each proposal. */
export async function deliverItems(
  root: Root,
  proposals: readonly Proposal[],
  options: DeliveryOptions,
): Promise<Delivery & { outcomes: Outcome[] }> {
  return withLockUnless(options.dryRun, root, async () => {
    const box = new Inbox(root);
    const base = findReviewedBase(root);
    settleLanded(root, box, base);
    const trees = proposals.length === 0 ? [] : judgingTrees(root, base);
    const isRejected = readRejections(trees);
    if (options.withdrawsOthers) withdrawOthers(box, proposals);
    const earlier = new Set(box.candidates.map(({ id }) => id));
    const received = proposals.map((proposal) =>
      proposal.revision
        ? receiveRevision(box, proposal, proposal.revision, trees)
        : receiveProposal(root, box, proposal, isRejected),
    );
    const discarded = received.flatMap((reason, index) => {
      const seen = proposals[index]?.sightings[0];
      const evidence = seen ? `${seen.session}#${seen.turn}` : `item ${index + 1}`;
      return typeof reason === "string" ? { evidence, reason } : [];
    });
    const cursors = new Cursors(root);
    for (const [session, rules] of options.progress ?? []) cursors.set(session, { rules });

    const result = describeInbox(root, box);
    const outcomes = received.map((candidate, index): Outcome => {
      if (typeof candidate === "string") return { index, outcome: "dropped", reason: candidate, candidate_id: null };
      const isKnown = earlier.has(candidate.id) || received.indexOf(candidate) < index;
      return { index, ...describeOutcome(candidate, isKnown, result), candidate_id: candidate.id };
    });
    const own = result.candidates.filter((entry) => outcomes.some((each) => each.candidate_id === entry.candidate_id));
    if (!options.background) markShown(box, options.isList ? { ...result, candidates: own } : result);
    for (const { index, outcome, reason } of options.isList ? outcomes : []) {
      const candidate = received[index];
      if (outcome !== "dropped" || typeof candidate !== "object" || earlier.has(candidate.id)) continue;
      // It forgets its turns, so that the mended item does not count as seen before.
      box.update(candidate, { state: "withdrawn", sightings: [] });
      result.warnings = result.warnings.filter((warning) => !warning.endsWith(reason));
    }
    if (!options.dryRun) await applyPlan(root, [...box.plan(), ...cursors.plan()]);
    return { ...result, discarded, outcomes };
  });
}

function describeOutcome(
  { id, state, supersedes }: Candidate,
  isKnown: boolean,
  { candidates, warnings }: InboxResult,
): Pick<Outcome, "outcome" | "reason"> {
  if (state !== "pending") return { outcome: "repeat", reason: `It was dealt with as ${id}, which is ${state}.` };
  const entry = candidates.find(({ candidate_id }) => candidate_id === id);
  if (!entry) {
    const refusal = warnings.find((warning) => warning.startsWith(`${id} `));
    return { outcome: "dropped", reason: refusal?.slice(refusal.indexOf(": ") + 2) ?? "The gates refuse it." };
  }
  if (entry.decision === "revalidate") return { outcome: "repeat", reason: `${entry.target} says it already.` };
  const reason = [`It waits as ${id}, for ${entry.recommended_destination}.`, ...entry.reasons].join(" ");
  return { outcome: supersedes?.length ? "replaced" : isKnown ? "repeat" : "added", reason };
}
