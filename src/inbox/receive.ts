import { findObjection } from "../gates/checks.js";
import { findAlike } from "../text/compare/index.js";
import { PROPOSED } from "./admission.js";
import { type Candidate, fingerprintOf, type Proposal } from "./candidate.js";
import type { Inbox } from "./files.js";

/**
 * Puts a proposal in the inbox, or counts it towards the candidate that says the same.
 * Returns the reason when it is turned away.
 */
export function receiveProposal(box: Inbox, proposal: Proposal, rejected: ReadonlySet<string>): string | undefined {
  const objection = findObjection(proposal.draft, PROPOSED);
  if (objection) return objection;
  if (rejected.has(fingerprintOf(proposal.draft.summary))) return "The team rejected it before.";

  const twins = findTwins(box.candidates, proposal);
  const unseen = proposal.sightings.filter(({ session, turn }) =>
    twins.every(({ sightings }) => !sightings.some((seen) => seen.session === session && seen.turn === turn)),
  );
  if (twins.length > 0 && proposal.sightings.length > 0 && unseen.length === 0) return undefined;
  if (twins.some(({ state }) => state === "rejected")) return "You rejected it before.";

  const open = twins.find(({ state }) => state === "pending" || state === "proposed");
  if (open === undefined) box.add(proposal);
  else {
    const isStronger = open.state === "pending" && open.isWeak && !proposal.isWeak;
    box.update(open, { ...(isStronger ? proposal : {}), sightings: [...open.sightings, ...unseen] });
  }
  return undefined;
}

function findTwins(candidates: readonly Candidate[], { draft }: Proposal): Candidate[] {
  const peers = candidates.filter(
    ({ draft: other }) =>
      (other.layer === "personal") === (draft.layer === "personal") && other.appliesTo === draft.appliesTo,
  );
  const summaries = peers.map((peer) => peer.draft.summary);
  return findAlike(summaries, draft.summary)
    .filter(({ verdict, addsDetail }) => verdict === "same" && !addsDetail)
    .map(({ index }) => peers[index] as Candidate);
}
