import type { Draft } from "../gates/draft.js";
import type { Proposal } from "../inbox/candidate.js";
import type { Statement } from "../statements/statement.js";
import { toHeadline } from "../text/headline.js";
import { shorten } from "../text/lines.js";

export const WEAK_BELOW = 0.5;

export function toProposal(statement: Statement, session: string): Proposal {
  const { text, type, agent, confidence, importance, tags, why, turnId } = statement;
  const draft: Draft = {
    ...toHeadline(text),
    layer: chooseLayer(statement),
    type,
    appliesTo: agent ?? "all",
    tags,
    paths: [],
    source: [`session ${shorten(session, 40)}`],
    evidence: [why],
    confidence,
    importance,
  };
  return { draft, why, isWeak: confidence < WEAK_BELOW, sightings: [{ session, turn: turnId }] };
}

/** The least durable layer that keeps the signal. */
function chooseLayer({ audience, agent, isStandingRule }: Statement): Draft["layer"] {
  if (audience === "personal") return "personal";
  if (agent !== undefined) return "platform";
  return isStandingRule ? "core" : "learnings";
}
