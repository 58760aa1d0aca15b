import { join } from "node:path";
import { type InstructionFile, listInstructions, readInstructions } from "../../store/instructions/files.js";
import { INSTRUCTIONS, LAYER_FOLDERS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { type FolderTree, folderTree, type Overrides, overlayTree } from "../../store/tree.js";
import { HELD_BACK } from "../../store/view.js";
import { relativePath } from "../../text/paths.js";
import { withProgress } from "../../text/progress.js";
import { documentReader, type FileDocuments, memoryText } from "../documents.js";
import {
  type Collection,
  INDEX_VERSION,
  isIndexed,
  type LiveSegment,
  type Manifest,
  type Opened,
  type StampCheck,
} from "../with-index.js";
import { BlockReader, BlockWriter, type IndexFolder, uniqueSuffix } from "./blocks.js";
import { buildSegment, type IndexedFile } from "./build-segment.js";
import { Segment } from "./segment.js";
import { takeStamp } from "./stamps.js";

/** Bounds the memory that building takes. */
const DOCUMENTS_PER_SEGMENT = 5000;
/** However small an update is, it may redo this many documents to keep the segments few. */
const SMALL_SEGMENT = 12;
const MOST_SEGMENTS_OF_A_SIZE = 8;

/** Indexes the files that are new or changed into new segments, and publishes a manifest that names them. */
export async function updateCollection(
  root: Root,
  folder: IndexFolder,
  collection: Collection,
  found: StampCheck,
): Promise<Opened> {
  const { name, dir, commit } = collection;
  const tree = folderTree(dir);
  const isInstructions = collection.layers.includes(INSTRUCTIONS);
  const list = (): Listing => (isInstructions ? listInstructionFiles(root, collection) : listLayers(collection, tree));
  const listing = found.folders ? undefined : list();
  const changed = listing ? reconcile(found.parts, listing.paths) : found.changedPaths;
  const redone = changed.length > 0 ? chooseRedone(found.parts, changed.length) : [];
  const kept = found.parts.filter((part) => !redone.includes(part) && liveCount(part) > 0);
  const paths = [...changed, ...redone.flatMap(livePaths)].sort();

  const read = isInstructions && paths.length > 0 ? await instructionReader(collection) : documentReader(root, tree);
  const added: LiveSegment[] = [];
  let batch: IndexedFile[] = [];
  let documentCount = 0;
  for (const [done, path] of withProgress(root, "Indexing files", [...paths.entries()])) {
    // The stamp comes first: if the file changes while it is read, the next query sees that.
    const file = { path, stamp: takeStamp(`${dir}/${path}`, Date.now()), ...read(path) };
    batch.push(file);
    documentCount += file.documents.length;
    if (documentCount < DOCUMENTS_PER_SEGMENT && done < paths.length - 1) continue;
    added.push(storeSegment(folder, `${name}.${uniqueSuffix()}.segment`, buildSegment(batch)));
    [batch, documentCount] = [[], 0];
  }

  const parts = [...kept, ...added];
  const stored = parts.flatMap((part) => (part.name === undefined ? [] : { name: part.name, dead: [...part.dead] }));
  const manifest: Manifest = {
    version: INDEX_VERSION,
    dir,
    commit,
    home: folder.prepare(),
    parts: stored,
    folders: listing?.folders ?? found.folders ?? [],
  };
  if (stored.length === parts.length && folder.publish(`${name}.manifest`, new BlockWriter().finish(manifest))) {
    const inUse = [`${name}.manifest`, ...stored.map((part) => part.name)];
    const replaced = found.parts.flatMap((part) => part.name ?? []);
    folder.sweep(`${name}.`, inUse, replaced);
  }
  return { parts, warnings: listing?.warnings ?? [] };
}

export function indexOverrides(root: Root, folder: IndexFolder, name: string, overrides: Overrides): LiveSegment {
  const read = documentReader(root, overlayTree(folderTree(root.dir), overrides));
  const files = [...overrides.keys()].filter(isIndexed).map((path) => ({ path, stamp: [0, 0, 0, 0], ...read(path) }));
  return storeSegment(folder, name, buildSegment(files));
}

interface Listing {
  paths: string[];
  folders: Manifest["folders"];
  warnings: string[];
}

function listLayers({ dir, layers }: Collection, tree: FolderTree): Listing {
  const listedAt = Date.now();
  const listings = layers.flatMap((layer) => (layer === INSTRUCTIONS ? [] : tree.list(LAYER_FOLDERS[layer])));
  const warnings = listings.flatMap(({ skipped }) => skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}.`));
  const folders = listings.flatMap((listing) => listing.folders);
  return {
    paths: listings.flatMap(({ files }) => files).filter(isIndexed),
    // No stamp tells when a broken link comes to life, so while there is one, every query lists again.
    folders: warnings.length > 0 ? [] : folders.map((path) => [path, takeStamp(`${dir}/${path}`, listedAt)]),
    warnings,
  };
}

/** Marks the files that are no longer listed as dead, and returns the listed ones that no segment holds. */
function reconcile(parts: readonly LiveSegment[], listed: readonly string[]): string[] {
  const missing = new Set(listed);
  for (const { segment, dead } of parts) {
    for (const [file, path] of segment.paths().entries()) if (!dead.has(file) && !missing.delete(path)) dead.add(file);
  }
  return [...missing];
}

/** The segments to index again along with an update: tiny ones, mostly dead ones, and a size of which there are too many. */
function chooseRedone(parts: readonly LiveSegment[], changedCount: number): LiveSegment[] {
  const sizeOf = (part: LiveSegment): number =>
    Math.floor(Math.log(Math.max(1, part.segment.documentCount)) / Math.log(8));
  return parts.filter((part) => {
    const { documentCount, fileCount } = part.segment;
    if (documentCount <= Math.max(SMALL_SEGMENT, changedCount) && documentCount < DOCUMENTS_PER_SEGMENT) return true;
    if (liveCount(part) < fileCount / 4) return true;
    const peers = parts.filter((other) => sizeOf(other) === sizeOf(part));
    return peers.length >= MOST_SEGMENTS_OF_A_SIZE && documentCount < DOCUMENTS_PER_SEGMENT / MOST_SEGMENTS_OF_A_SIZE;
  });
}

function liveCount({ segment, dead }: LiveSegment): number {
  return segment.fileCount - dead.size;
}

function livePaths({ segment, dead }: LiveSegment): string[] {
  return segment.paths().filter((_, file) => !dead.has(file));
}

function storeSegment(folder: IndexFolder, name: string, bytes: Buffer): LiveSegment {
  const stored = folder.publish(name, bytes) ? folder.open(name) : undefined;
  return { name: stored && name, segment: new Segment(stored ?? BlockReader.of(bytes)), dead: new Set() };
}

/** Which files git tracks can change only with its index file, so that file's stamp stands for the list. */
function listInstructionFiles({ git }: Root, { dir, commit }: Collection): Listing {
  const index = join(git?.gitDir ?? dir, "index");
  const stamp = takeStamp(index, Date.now());
  const { files, warnings } = listInstructions(dir, commit);
  return { paths: files, folders: warnings.length > 0 ? [] : [[relativePath(dir, index), stamp]], warnings };
}

/** Each section of an instruction file is one document. */
async function instructionReader({ dir, commit }: Collection): Promise<(path: string) => FileDocuments> {
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const documentsOf = (file: InstructionFile): FileDocuments["documents"] =>
    sectionsOf(file).map(({ id, title, summary, body, bodyLine, headings }) => ({
      facts: { id, path: file.path, layer: INSTRUCTIONS, status: "active", line: bodyLine },
      text: memoryText({ title, summary, body, keywords: [file.path, ...headings.slice(0, -1)].join("\n") }),
    }));
  return (path) => {
    const { files, warnings } = readInstructions(dir, commit, [path]);
    if (commit && readInstructions(dir, undefined, [path]).files[0]?.text !== files[0]?.text)
      warnings.push(`${HELD_BACK}: ${path}`);
    return { documents: files.flatMap(documentsOf), warnings };
  };
}
