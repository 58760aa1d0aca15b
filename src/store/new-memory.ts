import { localDay } from "../text/dates.js";
import { shortHash } from "../text/hash.js";
import { slugify } from "../text/slug.js";
import type { Draft } from "./draft.js";
import { LAYER_FOLDERS } from "./layout.js";
import { renderMemoryFile } from "./memory-file.js";
import type { Fields } from "./yaml/write.js";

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
    tags: draft.tags.length > 0 ? draft.tags : undefined,
    paths: draft.paths.length > 0 ? draft.paths : undefined,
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
