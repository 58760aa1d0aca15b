import type { Draft } from "../../store/draft.js";
import type { Proposal, Revision } from "../../store/inbox/candidate.js";

export type RevisionProposal = Proposal & { revision: Revision };

/** A draft that comes from memories, not from a session. `evidence` says from which. */
export function derivedDraft(own: Pick<Draft, "title" | "summary" | "type"> & Partial<Draft>, evidence: string): Draft {
  const defaults = { body: "", appliesTo: "all", tags: [], paths: [], source: ["memrepo consolidate"] };
  return { ...defaults, layer: "learnings", evidence: [evidence], ...own };
}

/** The draft is what the inbox shows; the revision is what a promotion does. */
export function propose(draft: Draft, revision: Revision): RevisionProposal {
  return { draft, why: draft.evidence.join(". "), isWeak: false, sightings: [], revision };
}
