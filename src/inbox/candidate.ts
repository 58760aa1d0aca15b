import type { Decision, Draft } from "../gates/draft.js";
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
  /** The user has seen it as it is now. */
  wasShown?: boolean;
  promotion?: Promotion;
}

/** What a promotion did with a candidate. */
export interface Promotion {
  /** The name of the round that records it. Personal candidates are in none. */
  round?: string | undefined;
  /** The branch that carries the round, until that lands. */
  branch?: string | undefined;
  decision?: Decision;
  destination?: string;
  reasons: string[];
  memoryId?: string | undefined;
}

export function isForTeam({ draft }: Proposal): boolean {
  return draft.layer !== "personal";
}

/** Its promotion made a new file, which a reviewer can delete. */
export function hasOwnFile({ promotion }: Candidate): boolean {
  return promotion?.memoryId !== undefined && promotion.decision !== "revalidate" && promotion.decision !== "merge";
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
