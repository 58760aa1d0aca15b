import { isDeepStrictEqual } from "node:util";
import { holdFinder, whyItWaits } from "../../read/load/waiting.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import { roundPath } from "../../store/layout.js";
import { type Candidate, fingerprintOf, type Proposal, type Revision } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import { Inbox } from "../../store/private/inbox.js";
import { REPAIR_SUBJECT } from "../../store/private/repeats.js";
import { findReviewedBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";
import { findStrictBase } from "../../store/trust.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLockUnless } from "../../store/write/lock.js";
import { findObjection } from "../gates/checks.js";
import { PROPOSED } from "../gates/intake.js";
import { describeInbox, type InboxEntry, type InboxResult, markShown } from "./inbox.js";
import { judgingTrees, readRejections, settleLanded, wasUndone } from "./settle.js";
import { findTwins, improvements, isSameTurn, withdrawReplaced, withReviews, withTriggers } from "./twins.js";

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

    // An agent reads the receipt, so under `trust: reviewed` it may name and quote only what the base has.
    const strictBase = options.isList ? await findStrictBase(root) : undefined;
    const result = describeInbox(root, box, strictBase?.commit);
    const findHold = await holdFinder(root);
    const outcomes = received.map((candidate, index): Outcome => {
      if (typeof candidate === "string") return { index, outcome: "dropped", reason: candidate, candidate_id: null };
      const isKnown = earlier.has(candidate.id) || received.indexOf(candidate) < index;
      return {
        index,
        ...describeOutcome(candidate, isKnown, result, findHold(candidate.draft.layer)),
        candidate_id: candidate.id,
      };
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
  candidate: Candidate,
  isKnown: boolean,
  { candidates, warnings }: InboxResult,
  hold: string | undefined,
): Pick<Outcome, "outcome" | "reason"> {
  const { id, state, supersedes } = candidate;
  if (state !== "pending") return { outcome: "repeat", reason: `It was dealt with as ${id}, which is ${state}.` };
  const entry = candidates.find(({ candidate_id }) => candidate_id === id);
  if (!entry) {
    const refusal = warnings.find((warning) => warning.startsWith(`${id} `));
    return { outcome: "dropped", reason: refusal?.slice(refusal.indexOf(": ") + 2) ?? "The gates refuse it." };
  }
  if (entry.decision === "revalidate") return { outcome: "repeat", reason: `${entry.target} says it already.` };
  const why = hold ?? whyItWaits(candidate);
  const when = why
    ? `It needs the user's yes first, since ${why}.`
    : "It works for this user from the next session, since it rests on their own words.";
  const reason = [
    `It waits as ${id}, for ${entry.recommended_destination}.`,
    when,
    ...entry.reasons,
    ...toShow(entry, isKnown),
  ].join(" ");
  return { outcome: supersedes?.length ? "replaced" : isKnown ? "repeat" : "added", reason };
}

/** The user's yes rests on what the agent shows. An agent has not seen the words of a candidate that waited before. */
function toShow({ summary, why, also_committed, scope_hint }: InboxEntry, isKnown: boolean): string[] {
  const { source, type, ...rest } = also_committed;
  if (scope_hint === "global") return [];
  if (isKnown) return [`Show the user what it would commit: ${JSON.stringify({ summary, why, ...rest })}`];
  return Object.keys(rest).length > 0 ? [`Show the user its ${Object.keys(rest).join(", ")} too.`] : [];
}

/**
 * Puts a proposal in the inbox, or counts it towards the candidate that says the same.
 * Returns that candidate, or the reason when it is turned away.
 */
function receiveProposal(
  root: Root,
  box: Inbox,
  proposal: Proposal,
  isRejected: (fingerprint: string) => boolean,
): Candidate | string {
  if (wasUndone(box, proposal)) return "You undid the turn that said it.";
  const forbidden = forbiddenPatterns(root.settings["redaction.patterns"]);
  const objection = findObjection(proposal.draft, { ...PROPOSED, forbidden });
  if (objection) return objection;
  if (isRejected(fingerprintOf(proposal.draft.summary))) return "The team rejected it before.";

  return addOrJoin(box, withdrawReplaced(box, proposal));
}

function addOrJoin(box: Inbox, proposal: Proposal): Candidate | string {
  const twins = findTwins(box.candidates, proposal);
  const known = twins.flatMap(({ sightings }) => sightings);
  const unseen = proposal.sightings.filter((sighting) => !known.some((other) => isSameTurn(sighting, other)));
  const open = twins.find(({ state }) => state === "pending" || state === "proposed");
  if (open === undefined && twins.length > 0 && proposal.sightings.length > 0 && unseen.length === 0)
    return twins[0] as Candidate;
  if (twins.some(({ state }) => state === "rejected")) return "You rejected it before.";

  // A candidate that has landed since the brief was written is now known by its memory.
  const landed = twins.find(({ id }) => id === proposal.repeats)?.promotion?.memoryId;
  if (open === undefined) box.add({ ...proposal, repeats: landed ?? proposal.repeats });
  else {
    const changes = improvements(open, proposal);
    const draft = withReviews(withTriggers(changes.draft ?? open.draft, open, proposal), open, proposal);
    box.update(open, {
      ...changes,
      draft,
      proof: proposal.proof ?? open.proof,
      sightings: [...open.sightings, ...unseen],
    });
  }
  return open ?? (box.candidates.at(-1) as Candidate);
}

/** Whether the inbox has this revision, or one on its subject that must land first. */
function isKnownRevision(box: Inbox, { subject, key, basis, isAnswer }: Revision, trees: readonly Tree[]): boolean {
  return box.candidates.some(({ revision, state, promotion }) => {
    if (revision?.subject !== subject || state === "withdrawn") return false;
    if (state === "proposed") return true;
    if (revision.key !== key) return false;
    if (state === "pending") return !isAnswer && isDeepStrictEqual(revision.basis, basis);
    // One that was promoted with --here and then thrown away is due again.
    return state === "rejected" || trees.some((tree) => tree.read(roundPath(promotion?.round ?? "")));
  });
}

/** Puts a revision in the inbox. A pending one on its subject is brought up to date, and keeps its number. */
function receiveRevision(box: Inbox, proposal: Proposal, revision: Revision, trees: readonly Tree[]): Candidate {
  if (isKnownRevision(box, revision, trees))
    return box.candidates.findLast((candidate) => subjectOf(candidate) === revision.subject) as Candidate;
  const earlier = box.pending().find((candidate) => subjectOf(candidate) === revision.subject);
  if (earlier) box.update(earlier, { ...proposal, wasShown: false });
  else box.add(proposal);
  return earlier ?? (box.candidates.at(-1) as Candidate);
}

/** Closes the pending revisions that the memories no longer call for. */
function withdrawOthers(box: Inbox, proposals: readonly Proposal[]): void {
  const due = new Set(proposals.map(subjectOf));
  for (const candidate of box.pending())
    if (
      candidate.revision &&
      !candidate.revision.isAnswer &&
      !candidate.revision.subject.startsWith(REPAIR_SUBJECT) &&
      !due.has(subjectOf(candidate))
    )
      box.update(candidate, { state: "withdrawn" });
}

function subjectOf({ revision }: Proposal): string | undefined {
  return revision?.subject;
}
