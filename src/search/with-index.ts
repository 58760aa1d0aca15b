import {
  DURABLE_LAYERS,
  INSTRUCTIONS,
  isMemoryPath,
  LAYER_FOLDERS,
  type SearchLayer,
  TRACKED_LAYERS,
} from "../store/layout.js";
import type { Root } from "../store/root.js";
import type { Overrides } from "../store/tree.js";
import { trustedCommit, type View } from "../store/view.js";
import { shortHash } from "../text/hash.js";
import type { SearchIndex } from "./search-index.js";
import { checksum, DamagedIndexError, IndexFolder } from "./storage/blocks.js";
import { Segment } from "./storage/segment.js";
import { type PlacedSegment, SegmentedIndex } from "./storage/segmented-index.js";
import { findChanged, hasStamp } from "./storage/stamps.js";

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
      for (const { segment, dead } of parts)
        for (const [file, path] of segment.paths().entries()) if (overrides.has(path)) dead.add(file);
      parts = [...parts, await openOverrides(view, folder, `${collection.name}-base.`, overrides, afresh)];
    }
    placed.push(...parts.map((part) => ({ ...part, layers: collection.layers, origin })));
    const ofFiles = parts.flatMap(({ segment, dead }) => segment.header.warnings.filter(([file]) => !dead.has(file)));
    const links = opened.warnings.filter((warning) => !held.some((path) => warning.includes(path)));
    const unread = [...links, ...ofFiles.map(([, warning]) => warning).sort()];
    warnings.push(...unread.map((warning) => (origin ? `${origin}: ${warning}` : warning)));
  }
  return [new SegmentedIndex(placed), warnings];
}

/** A branch may be hundreds of memories behind, so their segment is stored too, under a name that their text gives. */
async function openOverrides(
  root: Root,
  folder: IndexFolder,
  prefix: string,
  overrides: Overrides,
  afresh: boolean,
): Promise<LiveSegment> {
  const files = [...overrides].map(([path, content]) => [path, content?.toString("base64")]);
  const name = `${prefix}${shortHash(JSON.stringify([INDEX_VERSION, folder.identity(), files]), 16)}.segment`;
  const stored = afresh ? undefined : folder.open(name);
  if (stored) return { name, segment: new Segment(stored), dead: new Set() };
  folder.sweep(prefix, [], []);
  return (await import("./storage/update.js")).indexOverrides(root, folder, name, overrides);
}

/** Raise it with any change to the files' layout, to the tokenizer, or to what a document holds. */
export const INDEX_VERSION = 9;

/** Layers that are indexed together. Each collection has files of its own, so one that is not searched costs nothing. */
export interface Collection {
  name: string;
  /** The folder that its paths are relative to. */
  dir: string;
  layers: readonly SearchLayer[];
  origin?: string;
  /** Set when its files are read from a commit. */
  commit?: string | undefined;
}

/** A segment, less the files that have changed or gone since it was built. */
export interface LiveSegment {
  /** Its file's name; undefined when it exists only in memory. */
  name: string | undefined;
  segment: Segment;
  dead: Set<number>;
}

export interface Manifest {
  version: number;
  dir: string;
  commit?: string | undefined;
  /** The identity of the folder that it was written into. */
  home: number | undefined;
  parts: Array<{ name: string; dead: number[] }>;
  /** Every folder with its stamp. While those hold, no file was added. */
  folders: Array<[path: string, stamp: number[]]>;
}

export interface Opened {
  parts: LiveSegment[];
  /** Links and folders that were not followed. */
  warnings: string[];
}

/** What a look at every stamp found. */
export interface StampCheck {
  parts: LiveSegment[];
  changedPaths: string[];
  /** Undefined when the folders must be listed again. */
  folders: Manifest["folders"] | undefined;
}

function collectionsFor(root: View, layers: readonly SearchLayer[]): Collection[] {
  // The tracked layers come together, since a memory in one may supersede a memory in another.
  // Worktrees share the private folder but not these files, so the name tells roots apart.
  const tracked = { name: `tracked-${nameOf(root.dir)}`, dir: root.dir, layers: TRACKED_LAYERS };
  const own = (["sessions", "personal", "evidence"] as const).map((layer) => ({
    name: layer,
    dir: root.privateDir,
    layers: [layer],
  }));
  const inherited = root.origins.map(({ name, dir }) => ({
    name: `origin-${nameOf(dir)}`,
    dir,
    layers: DURABLE_LAYERS,
    origin: name,
  }));
  const instructions: Collection[] = root.git
    ? [{ name: `${tracked.name}-instructions`, dir: root.project, layers: [INSTRUCTIONS], commit: trustedCommit(root) }]
    : [];
  return [tracked, ...instructions, ...inherited, ...own].filter((collection: Collection) =>
    collection.layers.some((layer) => layers.includes(layer)),
  );
}

function nameOf(dir: string): string {
  const codes = Int32Array.from(`${dir}/`, (character) => character.charCodeAt(0));
  return (checksum(codes, 0) >>> 0).toString(36);
}

export function isIndexed(path: string): boolean {
  return path.startsWith(`${LAYER_FOLDERS.evidence}/`) ? path.endsWith(".jsonl") : isMemoryPath(path);
}

/** The collection's segments, up to date with the files at this instant. `afresh` ignores what is stored. */
async function openCollection(
  root: Root,
  folder: IndexFolder,
  collection: Collection,
  afresh: boolean,
): Promise<Opened> {
  const manifest = afresh ? undefined : folder.open(`${collection.name}.manifest`)?.header<Manifest>();
  const isUsable =
    manifest?.version === INDEX_VERSION &&
    manifest.dir === collection.dir &&
    manifest.commit === collection.commit &&
    manifest.home === folder.identity();
  const found = isUsable ? survey(folder, manifest) : { parts: [], changedPaths: [], folders: undefined };
  if (found.folders && found.changedPaths.length === 0) return { parts: found.parts, warnings: [] };
  const { updateCollection } = await import("./storage/update.js");
  return updateCollection(root, folder, collection, found);
}

function survey(folder: IndexFolder, { dir, parts: stored, folders }: Manifest): StampCheck {
  const changedPaths: string[] = [];
  const parts = stored.flatMap(({ name, dead }): LiveSegment[] => {
    const blocks = folder.open(name);
    return blocks ? [{ name, segment: new Segment(blocks), dead: new Set(dead) }] : [];
  });
  for (const { segment, dead } of parts) {
    const paths = segment.paths();
    for (const file of findChanged(dir, paths, segment.stamps())) {
      if (dead.has(file)) continue;
      dead.add(file);
      changedPaths.push(paths[file] as string);
    }
  }
  // A segment is missing when a concurrent update has replaced it. Listing again finds the files that it held.
  const isListed =
    parts.length === stored.length && folders.every(([path, stamp]) => hasStamp(`${dir}/${path}`, stamp, 0));
  return { parts, changedPaths, folders: isListed && folders.length > 0 ? folders : undefined };
}
