import { isPrivate, TRACKED_LAYERS } from "../../store/layout.js";
import { findEntity, namesOf, suggestNames } from "../../store/memory/entity.js";
import { statusAmong } from "../../store/memory/memory.js";
import { findMemory, readMemories, readView, skippedWarnings } from "../../store/memory/read.js";
import { reviewedPaths } from "../../store/reviewed.js";
import type { View } from "../../store/view.js";
import type { YamlMap } from "../../store/yaml/simple.js";
import { MemrepoError } from "../../text/errors.js";
import { showSection } from "./instructions.js";
import { type ListedMemory, toListed } from "./list.js";
import { type QuoteSource, showCandidate } from "./show-candidate.js";
import { showTurn } from "./show-turn.js";

export interface ShowResult extends ListedMemory {
  /** The same on the base. */
  reviewed: boolean;
  /** The reviewed branch, if there is one. */
  base: string | null;
  supersededBy: string[];
  /** The whole header, with every value as the text that was typed. */
  fields: YamlMap;
  body: string;
  /** Only for a candidate: the words that back it, and where they were said. */
  quote?: string | null;
  sources?: QuoteSource[];
  warnings: string[];
}

export async function show(root: View, id: string): Promise<ShowResult> {
  if (typeof id !== "string") throw new MemrepoError("invalid-option", "Name the memory to show, by its id.");
  const excerpt = showTurn(root, id) ?? (await showSection(root, id));
  if (excerpt) return excerpt;
  const { overrides, origins, warnings } = root;
  const base = root.base();
  const found = readView(root, [...TRACKED_LAYERS, "sessions", "personal"]);
  const statusOf = statusAmong(found.memories);
  const isId = found.memories.some((known) => known.id === id.normalize("NFC") || known.path === id);
  const named = isId
    ? undefined
    : (findEntity(found.memories, id, statusOf) ??
      found.memories.find((known) => known.title === id && statusOf(known) === "active"));
  const candidate = isId || named ? undefined : showCandidate(root, id);
  if (candidate) return candidate;
  const isHere = (): boolean =>
    readMemories(root, TRACKED_LAYERS).memories.some((here) => here.id === id.normalize("NFC") || here.path === id);
  if (overrides && !isId && !named && isHere()) {
    throw new MemrepoError("unreviewed", `${id} is not on ${base?.name} yet, and trust is reviewed. Merge it first.`);
  }
  const near = isId || named || found.problems.length > 0 ? "" : suggestNames(id, found.memories.flatMap(namesOf));
  if (near && !found.memories.some((known) => known.id.startsWith(id))) {
    throw new MemrepoError("unknown-id", `No memory has the id or name "${id}".${near}`);
  }
  const memory = named ?? findMemory(found, id);
  return {
    ...toListed(memory, statusOf(memory)),
    reviewed: memory.origin
      ? origins.some(({ name, reviewed }) => name === memory.origin && reviewed)
      : !isPrivate(memory.layer) && reviewedPaths(root, [memory.path]).has(memory.path),
    base: base?.name ?? null,
    supersededBy: found.memories.filter(({ supersedes }) => supersedes.includes(memory.id)).map((newer) => newer.id),
    fields: memory.fields,
    body: memory.body,
    warnings: [...skippedWarnings(found.problems), ...warnings],
  };
}
