import { TRACKED_LAYERS } from "../store/layout.js";
import { currentStatus, supersededIds } from "../store/memory.js";
import { findMemory, readMemories, skippedWarnings } from "../store/read-memories.js";
import { findReview, reviewedPaths } from "../store/review.js";
import type { Root } from "../store/root.js";
import type { YamlMap } from "../store/yaml/simple.js";
import { type ListedMemory, toListed } from "./list.js";

export interface ShowResult extends ListedMemory {
  /** The same on the base. */
  reviewed: boolean;
  /** The reviewed branch, if there is one. */
  base: string | null;
  supersededBy: string[];
  /** The whole header, with every value as the text that was typed. */
  fields: YamlMap;
  body: string;
  warnings: string[];
}

export async function show(root: Root, id: string): Promise<ShowResult> {
  const found = readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]);
  const memory = findMemory(found, id);
  const { base, warnings } = findReview(root);
  return {
    ...toListed(memory, currentStatus(memory, supersededIds(found.memories))),
    reviewed: reviewedPaths(root, base, [memory.path]).has(memory.path),
    base: base?.name ?? null,
    supersededBy: found.memories.filter(({ supersedes }) => supersedes.includes(memory.id)).map((newer) => newer.id),
    fields: memory.fields,
    body: memory.body,
    warnings: [...skippedWarnings(found.problems), ...warnings],
  };
}
