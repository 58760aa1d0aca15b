import type { Layer } from "../../store/layout.js";
import type { Origin } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import type { Overrides } from "../../store/tree.js";
import type { SearchIndex } from "./search-index.js";
import { DamagedIndexError } from "./storage/blocks.js";
import { collectionsFor, openCollection } from "./storage/collection.js";
import { IndexFolder } from "./storage/folder.js";
import { type PlacedPart, SegmentedIndex } from "./storage/segmented-index.js";

export interface IndexScope {
  /** The index holds at least these. A private layer is read only when it is named. */
  layers: readonly Layer[];
  /** Other versions of some tracked files. */
  overrides?: Overrides | undefined;
  origins?: readonly Origin[] | undefined;
}

/**
 * Runs `work` on an index of the files as they are at this instant; `warnings` names whatever could not be read.
 * If the stored index turns out to be damaged, it is rebuilt and `work` runs again, so `work` must only read.
 */
export async function withIndex<Result>(
  root: Root,
  scope: IndexScope,
  work: (index: SearchIndex, warnings: string[]) => Result | Promise<Result>,
): Promise<Result> {
  const folder = new IndexFolder(root);
  try {
    return await work(...(await openIndex(root, folder, scope, false)));
  } catch (error) {
    if (!(error instanceof DamagedIndexError)) throw error;
    return await work(...(await openIndex(root, folder, scope, true)));
  } finally {
    folder.close();
  }
}

async function openIndex(
  root: Root,
  folder: IndexFolder,
  { layers, overrides, origins = [] }: IndexScope,
  afresh: boolean,
): Promise<[SearchIndex, string[]]> {
  const placed: PlacedPart[] = [];
  const warnings: string[] = [];
  for (const collection of collectionsFor(root, layers, origins)) {
    const opened = await openCollection(root, folder, collection, afresh);
    const { origin } = collection;
    let { parts } = opened;
    if (overrides?.size && origin === undefined && collection.layers.includes("core")) {
      parts = (await import("./storage/update.js")).applyOverrides(root, parts, overrides);
    }
    placed.push(...parts.map((part) => ({ ...part, layers: collection.layers, origin })));
    const ofFiles = parts.flatMap(({ segment, dead }) => segment.header.warnings.filter(([file]) => !dead.has(file)));
    const unread = [...opened.warnings, ...ofFiles.map(([, warning]) => warning).sort()];
    warnings.push(...unread.map((warning) => (origin ? `${origin}: ${warning}` : warning)));
  }
  return [new SegmentedIndex(placed), warnings];
}
