import type { SearchLayer } from "../store/layout.js";
import type { View } from "../store/view.js";
import type { SearchIndex } from "./search-index.js";
import { DamagedIndexError } from "./storage/blocks.js";
import { collectionsFor, openCollection } from "./storage/collection.js";
import { IndexFolder } from "./storage/folder.js";
import { type PlacedSegment, SegmentedIndex } from "./storage/segmented-index.js";

/**
 * Runs `work` on an index of at least these layers, with the files as they are at this instant; `warnings` names whatever could not be read.
 * If the stored index turns out to be damaged, it is rebuilt and `work` runs again, so `work` must only read.
 */
export async function withIndex<Result>(
  view: View,
  layers: readonly SearchLayer[],
  work: (index: SearchIndex, warnings: string[]) => Result | Promise<Result>,
): Promise<Result> {
  const folder = new IndexFolder(view);
  try {
    return await work(...(await openIndex(view, folder, layers, false)));
  } catch (error) {
    if (!(error instanceof DamagedIndexError)) throw error;
    return await work(...(await openIndex(view, folder, layers, true)));
  } finally {
    folder.close();
  }
}

async function openIndex(
  view: View,
  folder: IndexFolder,
  layers: readonly SearchLayer[],
  afresh: boolean,
): Promise<[SearchIndex, string[]]> {
  const { overrides } = view;
  const placed: PlacedSegment[] = [];
  const held = [...(overrides?.keys() ?? [])];
  const warnings: string[] = [];
  for (const collection of collectionsFor(view, layers)) {
    const opened = await openCollection(view, folder, collection, afresh);
    const { origin } = collection;
    let { parts } = opened;
    if (overrides?.size && origin === undefined && collection.layers.includes("core")) {
      parts = (await import("./storage/update.js")).applyOverrides(view, parts, overrides);
    }
    placed.push(...parts.map((part) => ({ ...part, layers: collection.layers, origin })));
    const ofFiles = parts.flatMap(({ segment, dead }) => segment.header.warnings.filter(([file]) => !dead.has(file)));
    const links = opened.warnings.filter((warning) => !held.some((path) => warning.includes(path)));
    const unread = [...links, ...ofFiles.map(([, warning]) => warning).sort()];
    warnings.push(...unread.map((warning) => (origin ? `${origin}: ${warning}` : warning)));
  }
  return [new SegmentedIndex(placed), warnings];
}
