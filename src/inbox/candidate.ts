import type { Draft } from "../gates/draft.js";
import { shortHash } from "../text/hash.js";

/** Where a statement was made. */
export interface Sighting {
  session: string;
  turn: string;
}

/** What a distiller suggests. */
export interface Proposal {
  draft: Draft;
  why: string;
  /** Too weak for a memory: it is only noted in the round's summary. */
  isWeak: boolean;
  sightings: Sighting[];
}

/** A proposal in the inbox. It goes from `pending` to `proposed`, then to `landed` or `rejected`. */
export interface Candidate extends Proposal {
  /** `C1`, `C2` and so on; never reused. */
  id: string;
  state: "pending" | "proposed" | "landed" | "rejected";
  /** Once promoted: the branch that carries it, unless it went into the working tree. */
  branch?: string;
  /** Once promoted: the round that records it, and the memory that holds it, if any. */
  roundId?: string;
  memoryId?: string;
}

export type Destination = "core" | "platform" | "learnings" | "rollout_summaries" | "personal_memory";

export function destinationOf({ draft, isWeak }: Proposal): Destination {
  if (draft.layer === "personal") return "personal_memory";
  return isWeak ? "rollout_summaries" : draft.layer;
}

/** Recognises a statement again without holding its text. Case, width, spacing and punctuation do not count. */
export function fingerprintOf(summary: string): string {
  const letters = summary
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, "");
  return `v1-${shortHash(letters, 16)}`;
}
