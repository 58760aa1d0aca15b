import { localDay } from "../../text/dates.js";
import { toLf } from "../../text/encoding.js";
import { shortHash } from "../../text/hash.js";
import { type Headline, slugify } from "../../text/headline.js";
import { ifAny } from "../../text/list.js";
import type { Citation } from "../cite/citation.js";
import { type DurableLayer, LAYER_FOLDERS } from "../layout.js";
import type { Policy } from "../settings/policy.js";
import type { Fields } from "../yaml/write.js";
import type { Details } from "./entity.js";
import { renderMemoryFile } from "./file.js";
import type { Guard } from "./memory.js";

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

export interface NewMemory {
  id: string;
  path: string;
  bytes: Buffer;
}

const SCOPES: Record<Draft["layer"], string> = {
  core: "repo",
  platform: "runtime",
  learnings: "repo",
  personal: "global",
};

/** Gives a draft its id and its file, with every required field filled. `links` adds or replaces fields. */
export function renderDraft(
  draft: Draft,
  owner: string,
  isTaken: (id: string) => boolean,
  links: Fields = {},
): NewMemory {
  const id = freeId(draft, isTaken);
  const bytes = renderMemoryFile({ ...draftFields(draft, id, owner), ...links }, draft.body);
  return { id, path: `${LAYER_FOLDERS[draft.layer]}/${id}.md`, bytes };
}

export function draftFields(draft: Draft, id: string, owner: string): Fields {
  const isRule = draft.layer === "core";
  return {
    id,
    title: draft.title,
    summary: draft.summary,
    layer: draft.layer,
    scope: SCOPES[draft.layer],
    applies_to: draft.appliesTo,
    type: draft.type,
    stability: isRule ? "high" : "medium",
    source: draft.source,
    evidence: draft.evidence,
    regression_risk: isRule ? "medium" : "low",
    supersedes: [],
    last_reviewed: localDay(),
    owner,
    status: "active",
    created: localDay(),
    expires: draft.expires,
    ring: draft.ring,
    tags: ifAny(draft.tags),
    paths: ifAny(draft.paths),
    commands: draft.commands?.length ? draft.commands : undefined,
    guard: draft.guard,
    cites: draft.cites?.length ? draft.cites : undefined,
    confidence: draft.confidence,
    importance: draft.importance,
    ...draft.details,
  };
}

// The hash keeps ids apart across branches with no shared counter, and makes names such as "con" safe on Windows.
export function freeId(
  { title, summary, body, layer, appliesTo, paths }: Draft,
  isTaken: (id: string) => boolean,
): string {
  const slug = slugify(title) || "memory";
  for (let attempt = 0; ; attempt += 1) {
    const id = `${slug}-${shortHash(JSON.stringify([title, summary, body, layer, appliesTo, paths, attempt]), 6)}`;
    if (!isTaken(id)) return id;
  }
}

const CHECKSUM_LINE = /^checksum: "?(\w+)"?\n/m;

/** A generated file with a checksum, which tells later whether a person has edited it. */
export function renderSealed(fields: Fields, body: string): Buffer {
  const checksum = checksumOf(asWritten(renderMemoryFile(fields, body)));
  return renderMemoryFile({ ...fields, checksum }, body);
}

/** It is as memrepo wrote it, so nobody's words are lost if it is replaced. */
export function isSealed(bytes: Buffer): boolean {
  const text = asWritten(bytes);
  return CHECKSUM_LINE.exec(text)?.[1] === checksumOf(text.replace(CHECKSUM_LINE, ""));
}

/** For a persona entry. Promoting a contrary preference marks it as superseded, which is no edit and must not block its key. */
export function isLearnt(bytes: Buffer): boolean {
  return isSealed(Buffer.from(bytes.toString().replace(/^status: superseded$/m, "status: active")));
}

/** An editor may change the BOM, line ends and blanks at the ends, and that is no edit. */
function asWritten(bytes: Buffer): string {
  const lines = toLf(bytes.toString()).trim().split("\n");
  return `${lines.map((line) => line.trimEnd()).join("\n")}\n`;
}

function checksumOf(text: string): string {
  return shortHash(text, 8);
}
