import { isPrivate, type Layer, TRACKED_LAYERS } from "../store/layout.js";
import { readMemories, skippedWarnings } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import type { Overrides } from "../store/tree.js";
import { memoryDocuments } from "./documents.js";
import { readEvidenceDocuments } from "./evidence-documents.js";
import { buildIndex } from "./in-memory-index.js";
import type { Query } from "./query.js";
import type { SearchIndex } from "./search-index.js";

export interface OpenedIndex {
  index: SearchIndex;
  /** Names whatever could not be read. */
  warnings: string[];
}

/**
 * An index of the files as they are now, good for one query. It holds at least the given layers. A private layer
 * is read only when named; the tracked ones come together, since a memory in one may supersede a memory in another.
 */
export async function openIndex(
  root: Root,
  layers: readonly Layer[],
  query: Query,
  overrides?: Overrides,
): Promise<OpenedIndex> {
  const tracked = layers.every(isPrivate) ? [] : TRACKED_LAYERS;
  const { memories, problems } = readMemories(root, tracked, overrides);
  const notes = readMemories(
    root,
    layers.filter((layer) => isPrivate(layer) && layer !== "evidence"),
  );
  const evidence = layers.includes("evidence") ? readEvidenceDocuments(root) : { documents: [], warnings: [] };
  // Kept apart, so that an unreviewed note cannot supersede a tracked memory.
  const documents = memoryDocuments(memories).concat(memoryDocuments(notes.memories), evidence.documents);
  const warnings = skippedWarnings([...problems, ...notes.problems]).concat(evidence.warnings);
  return { index: buildIndex(documents, new Set(query.terms.keys())), warnings };
}
