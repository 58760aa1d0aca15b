import { mayReplace, whyItWaits } from "../../read/load/waiting.js";
import type { Draft } from "../../store/memory/draft.js";
import {
  type Candidate,
  isForTeam,
  type Proposal,
  quotedLetters,
  type Sighting,
} from "../../store/private/candidate.js";
import type { Inbox } from "../../store/private/inbox.js";
import { asList } from "../../text/list.js";
import { isRepeatOf } from "../gates/duplicates.js";

const MOST_LINKS = 30;
const SHORTEST_SHARED_QUOTE = 6;

/** A twin may bring the guard or the commands that the waiting candidate lacks. */
export function withTriggers(draft: Draft, open: Candidate, { draft: twin }: Proposal): Draft {
  if (open.state !== "pending" || open.wasEdited || !(twin.guard || twin.commands?.length)) return draft;
  const paths = twin.guard || draft.paths.length === 0 ? asList([...draft.paths, ...twin.paths]) : draft.paths;
  return {
    ...draft,
    paths,
    commands: asList([...(draft.commands ?? []), ...(twin.commands ?? [])]),
    guard: twin.guard ?? draft.guard,
  };
}

/** The same remark in several pull requests names them all, and holds for all their files. */
export function withReviews(draft: Draft, open: Candidate, proposal: Proposal): Draft {
  const links = [open, proposal].flatMap((each) => each.draft.source).filter((source) => /^https?:/.test(source));
  if (open.state !== "pending" || links.length === 0) return draft;
  const isWidened = !open.isPlaced && draft.paths.length > 0;
  const paths = isWidened ? asList([...draft.paths, ...open.draft.paths, ...proposal.draft.paths]) : draft.paths;
  return {
    ...draft,
    source: asList([...draft.source, ...links]).slice(0, MOST_LINKS),
    paths: paths.slice(0, MOST_LINKS),
  };
}

/** A later turn may reverse a lesson that still waits. Gives the proposal with only memories left in `supersedes`. */
export function withdrawReplaced(box: Inbox, proposal: Proposal): Proposal {
  const named = box.candidates.filter(({ id }) => proposal.supersedes?.includes(id));
  for (const candidate of named)
    if (candidate.state === "pending" && isForTeam(candidate) && mayReplace(proposal, candidate))
      box.update(candidate, { state: "withdrawn" });
  return { ...proposal, supersedes: proposal.supersedes?.filter((id) => !named.some((other) => other.id === id)) };
}

/** What a waiting candidate takes from its twin. A person's edit always stands. */
export function improvements(open: Candidate, proposal: Proposal): Partial<Candidate> {
  if (open.state !== "pending" || !mayReplace(proposal, open)) return {};
  const isBetter = (open.isWeak && !proposal.isWeak) || (open.isByRules && !proposal.isByRules && !proposal.isWeak);
  const namesMore = proposal.supersedes?.some((id) => !open.supersedes?.includes(id));
  // An agent may send the inbox's own list back, which has fewer fields than the candidates do.
  const isEcho = open.draft.summary === proposal.draft.summary && open.draft.title === proposal.draft.title;
  const isProven = whyItWaits(open) && !whyItWaits(proposal) && !proposal.isByRules;
  if (!namesMore && !isProven && (!isBetter || (isEcho && open.isWeak === proposal.isWeak))) return {};
  return {
    ...proposal,
    repeats: proposal.repeats === open.id ? open.repeats : proposal.repeats,
    firstSummary: open.firstSummary ?? open.draft.summary,
    quote: proposal.quote ?? open.quote,
    // New wording must not pass for the user's on the strength of the old quote.
    quotedFrom: proposal.quotedFrom,
    isByRules: proposal.isByRules,
    wasShown: false,
  };
}

/** The rules and a model word one statement differently, but both quote it. */
function quotesSameWords(candidate: Candidate, proposal: Proposal): boolean {
  if (!candidate.quote || !proposal.quote || Boolean(candidate.isByRules) === Boolean(proposal.isByRules)) return false;
  const [first, second] = [quotedLetters(candidate.quote), quotedLetters(proposal.quote)];
  return (
    Math.min(first.length, second.length) >= SHORTEST_SHARED_QUOTE && (first.includes(second) || second.includes(first))
  );
}

// A forked session repeats its parent's turns under their ids. Ids that merely count from 1 say nothing of that.
export function isSameTurn(first: Sighting, second: Sighting): boolean {
  return first.turn === second.turn && (first.session === second.session || first.turn.length >= 20);
}

/** The candidates that a proposal repeats: by the agent's word, by their quote, or else by the gates' own test. */
export function findTwins(candidates: readonly Candidate[], proposal: Proposal): Candidate[] {
  const { draft, repeats } = proposal;
  const peers = candidates.filter((peer) => !peer.revision && isForTeam(peer) === isForTeam(proposal));
  const named = peers.filter((peer) => repeats && (peer.id === repeats || peer.repeats === repeats));
  if (named.length > 0) return named;
  const sameWords = candidates.filter((candidate) => quotesSameWords(candidate, proposal));
  if (sameWords.length > 0) return sameWords;
  // The same remark in several reviews holds for all their files.
  const unplaced = draft.source.some((source) => /^https?:/.test(source));
  return peers.filter((peer) =>
    isRepeatOf(peer.draft, unplaced || peer.draft.paths.length === 0 ? { ...draft, paths: [] } : draft, "distiller"),
  );
}
