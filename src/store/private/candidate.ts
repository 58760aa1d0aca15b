import { shortHash } from "../../text/hash.js";
import { CRYSTAL } from "../memory/digest.js";
import type { Decision, Draft } from "../memory/draft.js";
import type { Memory } from "../memory/memory.js";
import type { Fields } from "../yaml/write.js";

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
  /** The words that back it. They stay private: no memory file holds them. */
  quote?: string | undefined;
  /** Whose words the quote is. `user` is only what the user typed. Unset for a paste, and for a quote that nobody checked. */
  quotedFrom?: "user" | "assistant" | "review" | undefined;
  /** Taken by the wording rules, so a model that quotes the same words may word it anew. */
  isByRules?: boolean | undefined;
  /** The ids of the memories that it replaces. */
  supersedes?: string[] | undefined;
  /** The id of the memory or candidate that says it already, in the agent's judgement. */
  repeats?: string | undefined;
  /** The user has set its layer or paths, so it does not take those of a memory that it replaces. */
  isPlaced?: boolean;
  /** What its guard would have refused, in words. It holds while `key` is the `proofKey` of the draft. */
  proof?: { key: string; text: string } | undefined;
  /** Set by `consolidate`: the change itself, which the draft then only describes. */
  revision?: Revision;
}

/**
 * A proposal in the inbox. It goes from `pending` to `proposed`, then to `landed` or `rejected`.
 * One that is no longer called for, or whose turn was undone, is `withdrawn`.
 */
export interface Candidate extends Proposal {
  /** `C1`, `C2` and so on; never reused. */
  id: string;
  state: "pending" | "proposed" | "landed" | "rejected" | "withdrawn";
  /** The user has seen it as it is now. */
  wasShown?: boolean;
  /** The user has changed it by hand, so no distiller may reword or move it. */
  wasEdited?: boolean;
  /** The summary as it was proposed, by which an edited candidate is known when it is proposed again. */
  firstSummary?: string;
  /** When the gates last judged it, they refused it or found that a memory says it already. */
  addsNothing?: boolean;
  promotion?: Promotion;
}

/** What a promotion did with a candidate. */
export interface Promotion {
  /** The name of the round that records it. Personal candidates are in none. */
  round?: string | undefined;
  /** The branch that carries the round, until that lands. */
  branch?: string | undefined;
  /** The absolute path of the file that it became, if it went into a working tree of this project. */
  keptAt?: string | undefined;
  decision?: Decision;
  destination?: string;
  reasons: string[];
  memoryId?: string | undefined;
}

export function proofKey({ guard, paths }: Draft): string {
  return shortHash(JSON.stringify([guard, paths.toSorted()]), 12);
}

export function isForTeam({ draft }: Proposal): boolean {
  return draft.layer !== "personal";
}

/** Its promotion made a new file, which a reviewer can delete. */
export function hasOwnFile({ promotion, revision }: Candidate): boolean {
  if (revision && revision.changes[0].newPath === undefined) return false;
  return promotion?.memoryId !== undefined && promotion.decision !== "revalidate" && promotion.decision !== "merge";
}

export type Destination = "core" | "platform" | "learnings" | "rollout_summaries" | "personal_memory";

export function destinationOf({ draft, isWeak }: Proposal): Destination {
  if (draft.layer === "personal") return "personal_memory";
  return isWeak || draft.type === CRYSTAL ? "rollout_summaries" : draft.layer;
}

/** What a round's summary records of a proposal, so that it is known again. */
export function identityOf({ draft, revision, firstSummary }: Proposal & Pick<Candidate, "firstSummary">): string {
  return fingerprintOf(revision?.key ?? firstSummary ?? draft.summary);
}

/** Recognises a statement again without holding its text. */
export function fingerprintOf(summary: string): string {
  return `v1-${shortHash(lettersOf(summary), 16)}`;
}

/** A text without what changes when it is retyped: case, width, spacing and punctuation. */
function lettersOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s\p{P}]+/gu, "");
}

/** Models also add and drop code marks when they copy. */
export function quotedLetters(text: string): string {
  return lettersOf(text.replaceAll("`", ""));
}

/** A change that `consolidate` derives from memories that exist. Plain data, so that it can wait in the inbox. */
export interface Revision {
  /** What it is about. The inbox holds one open revision for each subject. */
  subject: string;
  /** The same whenever the same change is proposed, so that a rejection holds. */
  key: string;
  /** An agent or a model proposed it, so the plain form neither replaces nor withdraws it. */
  isAnswer?: boolean;
  decision: Decision;
  /** The memories that it rests on: each id, with what `basisOf` gave when it was proposed. */
  basis: Record<string, string>;
  /** The first is the memory that holds the statement afterwards. */
  changes: [Change, ...Change[]];
}

export interface Change {
  id: string;
  /** Set for a file that does not exist yet. */
  newPath?: string;
  fields: Fields;
  /** Takes the place of the file's body. */
  body?: string | undefined;
}

/** What the gates said of a pending candidate. */
export interface Judgement {
  /** A hash of all that it rests on: the memories, the policy, the settings, this candidate and those before it. */
  key: string;
  decision: Decision;
  reasons: string[];
  target: string | null;
  similar: string[];
  memory: Pick<Memory, "id" | "path" | "layer"> | undefined;
  /** The files that it would write, in base64. Later candidates are compared with them. */
  files: Array<[path: string, content: string]>;
}
