import { statSync } from "node:fs";
import { join } from "node:path";
import {
  CONFIG_FILE,
  isMemoryPath,
  LAYER_FOLDERS,
  type Layer,
  layerOf,
  MEMORIES,
  PERSONAL,
  POLICY_FILE,
  RECALL_CHECKS_FILE,
  SIDECAR,
  TRACKED_LAYERS,
} from "../store/layout.js";
import { readMemoryFile } from "../store/memory/read.js";
import type { Root } from "../store/root.js";
import { folderTree, type Tree } from "../store/tree.js";
import { locateInside, realPath, relativePath } from "../text/paths.js";

export interface RootEntry {
  /** Relative to the root. */
  path: string;
  /** Absolute, with links resolved. It exists, inside the root or its private folder. */
  location: string;
}

export interface RootFile extends RootEntry {
  layer: Layer | null;
  /** Empty, like `summary` and `status`, for a file that is no memory. */
  title: string;
  summary: string;
  status: string;
  /** Why it cannot be read as a memory. */
  problem: string | null;
  /** memrepo writes it, and would overwrite an edit. */
  isGenerated: boolean;
}

export interface FilesResult {
  files: RootFile[];
  folders: RootEntry[];
  warnings: string[];
}

const INDEXES = `${SIDECAR}/indexes`;
const GENERATED = [LAYER_FOLDERS.sessions, INDEXES, LAYER_FOLDERS.evidence];
const PRIVATE = [PERSONAL, ...GENERATED];
const POLICIES = `${SIDECAR}/policies`;
const LAYERS_FIRST = TRACKED_LAYERS.map((layer) => LAYER_FOLDERS[layer]);

/** The files and folders of a root that are meant for people: memories first, generated files last. */
export function listFiles(root: Root): FilesResult {
  const baseOf = (folder: string): string => (PRIVATE.includes(folder) ? root.privateDir : root.dir);
  const files = new Map<string, RootFile>();
  const warnings = new Set<string>();
  const add = (base: string, tree: Tree, path: string): void => {
    const file = files.get(path) ?? describeFile(base, tree, path);
    if (file) files.set(path, file);
  };

  for (const folder of [...LAYERS_FIRST, PERSONAL, MEMORIES, POLICIES, ...GENERATED]) {
    const tree = folderTree(baseOf(folder));
    const { files: paths, skipped } = tree.list(folder);
    const isListed = (path: string): boolean =>
      folder === LAYER_FOLDERS.evidence ? path.endsWith(".jsonl") : isMemoryPath(path);
    for (const path of paths.filter(isListed)) add(baseOf(folder), tree, path);
    for (const { path, reason } of skipped) warnings.add(`Skipped ${path}: ${reason}.`);
    if (folder === MEMORIES)
      for (const path of [CONFIG_FILE, POLICY_FILE, RECALL_CHECKS_FILE]) add(root.dir, tree, path);
  }
  const folders = [".", ...LAYERS_FIRST, ...PRIVATE, POLICIES].flatMap((path) => {
    const location = locateInside(baseOf(path), path);
    // A link could lead to a folder that a file manager would run, such as a macOS app.
    const isPlain = location === join(realPath(baseOf(path)) ?? "", path);
    return location && isPlain && statSync(location, { throwIfNoEntry: false })?.isDirectory()
      ? { path, location }
      : [];
  });
  return { files: [...files.values()], folders, warnings: [...warnings] };
}

function describeFile(base: string, tree: Tree, path: string): RootFile | undefined {
  const location = locateInside(base, path);
  if (!location || !statSync(location, { throwIfNoEntry: false })?.isFile()) return undefined;
  const target = relativePath(realPath(base) ?? base, location);
  const layer = layerOf(path) ?? null;
  const { memory, problem } = (layer && isMemoryPath(path) && readMemoryFile(tree, path)) || {};
  return {
    path,
    location,
    layer,
    title: memory?.title ?? "",
    summary: memory?.summary ?? "",
    status: memory?.status ?? "",
    problem: problem ? `Line ${problem.line}: ${problem.message}` : null,
    isGenerated: GENERATED.some((folder) => path.startsWith(`${folder}/`) || target.startsWith(`${folder}/`)),
  };
}
