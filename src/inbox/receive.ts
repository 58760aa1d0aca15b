import { findObjection } from "../gates/checks.js";
import { forbiddenPatterns } from "../safety/redact.js";
import type { Root } from "../store/root.js";
import { findAlike } from "../text/compare/index.js";
import { PROPOSED } from "./admission.js";
import { type Candidate, fingerprintOf, isForTeam, type Proposal, type Sighting } from "./candidate.js";
import type { Inbox } from "./files.js";

/** What says how to work can earn a place in `core` by recurring. A fact stays a fact, however often it is said. */
const LESSON_TYPES = ["principle", "preference", "procedure", "learning"];

/**
 * Puts a proposal in the inbox, or counts it towards the candidate that says the same.
 * Returns the reason when it is turned away.
 */
export function receiveProposal(
  root: Root,
  box: Inbox,
  proposal: Proposal,
  isRejected: (fingerprint: string) => boolean,
): string | undefined {
  const forbidden = forbiddenPatterns(root.settings["redaction.patterns"]);
  const objection = findObjection(proposal.draft, { ...PROPOSED, forbidden });
  if (objection) return objection;
  if (isRejected(fingerprintOf(proposal.draft.summary))) return "The team rejected it before.";

  const twins = findTwins(box.candidates, proposal);
  const known = twins.flatMap(({ sightings }) => sightings);
  const unseen = proposal.sightings.filter((sighting) => !known.some((other) => isSameTurn(sighting, other)));
  if (twins.length > 0 && proposal.sightings.length > 0 && unseen.length === 0) return undefined;
  if (twins.some(({ state }) => state === "rejected")) return "You rejected it before.";

  const open = twins.find(({ state }) => state === "pending" || state === "proposed");
  if (open === undefined)
    box.add(twins.every(({ isWeak }) => isWeak) ? withRecurrence(proposal, [...known, ...unseen]) : proposal);
  else if (open.state === "proposed") box.update(open, { sightings: [...open.sightings, ...unseen] });
  else {
    const best = open.isWeak && !proposal.isWeak ? proposal : open;
    const { draft, why, isWeak, sightings } = withRecurrence(best, [...open.sightings, ...unseen]);
    const wasShown =
      open.wasShown &&
      draft.summary === open.draft.summary &&
      isWeak === open.isWeak &&
      draft.layer === open.draft.layer;
    box.update(open, { draft, why, isWeak, sightings, wasShown });
  }
  return undefined;
}

/** Heard in independent sessions, a weak signal becomes a memory, and a lesson a rule for every session. */
function withRecurrence(proposal: Proposal, sightings: Sighting[]): Proposal {
  const { draft, isWeak } = proposal;
  const sessions = new Set(sightings.map(({ session }) => session)).size;
  if (sessions < 2 || !isForTeam(proposal)) return { ...proposal, sightings };
  const isLesson =
    !isWeak && draft.layer === "learnings" && draft.paths.length === 0 && LESSON_TYPES.includes(draft.type);
  const why = `Said in ${sessions} separate sessions`;
  const evidence = [...draft.evidence.filter((item) => !/^Said in \d+ separate/.test(item)), why];
  return { draft: { ...draft, layer: isLesson ? "core" : draft.layer, evidence }, why, isWeak: false, sightings };
}

// A forked session repeats its parent's turns under their ids. Ids that merely count from 1 say nothing of that.
function isSameTurn(first: Sighting, second: Sighting): boolean {
  return first.turn === second.turn && (first.session === second.session || first.turn.length >= 20);
}

function findTwins(candidates: readonly Candidate[], proposal: Proposal): Candidate[] {
  const { summary, appliesTo } = proposal.draft;
  const peers = candidates.filter(
    (peer) => !peer.revision && isForTeam(peer) === isForTeam(proposal) && peer.draft.appliesTo === appliesTo,
  );
  return findAlike(
    peers.map(({ draft }) => draft.summary),
    summary,
  )
    .filter(({ verdict, addsDetail }) => verdict === "same" && !addsDetail)
    .map(({ index }) => peers[index] as Candidate);
}
