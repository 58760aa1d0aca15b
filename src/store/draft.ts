import type { Headline } from "../text/headline.js";
import type { Citation } from "./cite/citation.js";
import type { Details } from "./entity.js";
import type { Guard } from "./guard.js";
import type { DurableLayer } from "./layout.js";
import type { Policy } from "./policy.js";

/** A memory that is not yet written. Plain data, so that it can wait in the inbox. */
export interface Draft extends Headline {
  layer: DurableLayer | "personal";
  type: string;
  /** `all`, or an agent. */
  appliesTo: string;
  tags: string[];
  paths: string[];
  commands?: string[];
  guard?: Guard;
  cites?: Citation[];
  source: string[];
  evidence: string[];
  confidence?: number;
  importance?: number;
  expires?: string;
  /** Moves it outwards from its layer's ring. */
  ring?: number;
  /** People wrote it in a file of theirs, so no gate second-guesses its wording. */
  isImported?: true;
  /** For a personal preference, its persona key. */
  key?: string | undefined;
  /** Its relations, and an entity's category, aliases and attributes. */
  details?: Details;
}

/** How a draft came to the gates, and what its author has already decided. */
export interface Intent {
  /** The text as it was given. Joining its lines into a summary can hide a secret from the patterns. */
  typed?: string;
  /** A person's own command, or a distiller's proposal that a person will review. */
  origin: "command" | "distiller";
  supersedes?: readonly string[];
  /** The id of the memory that says it already, in its author's judgement. */
  repeats?: string | undefined;
  keepBoth?: boolean;
  /** The user's own patterns for text that must never be stored. */
  forbidden?: readonly RegExp[];
  /** The person named the layer, so the gates do not second-guess it. */
  isLayerChosen?: boolean;
  /** It keeps its layer and paths, whatever it replaces. */
  isPlaced?: boolean;
  /** The policy's severities. Given for a person's own words; a distiller's meet every gate in full. */
  rules?: Policy["rules"];
}

export type Decision = "add" | "revalidate" | "merge" | "upgrade" | "split" | "discard" | "conflict";
