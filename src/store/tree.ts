import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MemrepoError } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { locateInside, readIfPresent, realPath, resolveInside, unlessMissing } from "../text/paths.js";

export interface Listing {
  /** Sorted, relative to the root. */
  files: string[];
  /** Links and folders that were not followed. */
  skipped: Array<{ path: string; reason: string }>;
}

/** A root's files in one version: on disk, or in a commit. */
export interface Tree {
  /** Every file below a folder. A missing folder is empty. */
  list(folder: string): Listing;
  read(path: string): Buffer | undefined;
}

export interface FolderListing extends Listing {
  /** The folder itself, even if it is missing, and every one below it. */
  folders: string[];
}

export interface FolderTree extends Tree {
  list(folder: string): FolderListing;
}

export function folderTree(dir: string): FolderTree {
  // Paths that a listing showed to be plain files need no second check for links.
  const plainFiles = new Set<string>();

  function walk(folder: string, depth: number, listing: FolderListing, isLinked: boolean): void {
    listing.folders.push(folder);
    for (const entry of unlessMissing(() => readdirSync(join(dir, folder), { withFileTypes: true })) ?? []) {
      const path = folder === "" ? entry.name : `${folder}/${entry.name}`;
      if (entry.isFile() && !isLinked) {
        plainFiles.add(path);
        listing.files.push(path);
      } else if (!entry.isDirectory()) {
        if (isFileInside(dir, path)) listing.files.push(path);
        else listing.skipped.push({ path, reason: "it is a link that does not lead to a shared file inside the root" });
      } else if (depth >= LIMITS.nesting) {
        listing.skipped.push({ path, reason: `it lies more than ${LIMITS.nesting} folders deep` });
      } else if (entry.name !== ".git") walk(path, depth + 1, listing, isLinked);
    }
  }

  return {
    list(folder: string): FolderListing {
      const listing: FolderListing = { files: [], skipped: [], folders: [] };
      const real = locateInside(dir, folder);
      const reason = "it is a link that leads out of the root, or to or from private files";
      if (real) walk(folder, 0, listing, real !== join(realPath(dir) ?? dir, folder));
      else listing.skipped.push({ path: folder, reason });
      listing.files.sort();
      return listing;
    },
    // Evidence grows as long as its session does.
    read: (path: string): Buffer | undefined =>
      readIfPresent(
        plainFiles.has(path) ? `${dir}/${path}` : resolveFile(dir, path),
        path.endsWith(".jsonl") ? undefined : LIMITS.anyFileBytes,
      ),
  };
}

/** Content that stands in for a tree's files, by path. Undefined hides a file. */
export type Overrides = ReadonlyMap<string, Buffer | undefined>;

export function overlayTree(tree: Tree, overrides: Overrides = new Map()): Tree {
  return {
    list(folder: string): Listing {
      const { files, skipped } = tree.list(folder);
      const added = [...overrides].flatMap(([path, content]) => (content && path.startsWith(`${folder}/`) ? path : []));
      return {
        files: [...files.filter((path) => !overrides.has(path)), ...added].sort(),
        skipped: skipped.filter(({ path }) => !overrides.has(path)),
      };
    },
    read: (path: string): Buffer | undefined => (overrides.has(path) ? overrides.get(path) : tree.read(path)),
  };
}

function isFileInside(dir: string, path: string): boolean {
  const target = locateInside(dir, path);
  if (target === undefined || posesAsMarkdown(path, target)) return false;
  return statSync(target, { throwIfNoEntry: false })?.isFile() === true;
}

function resolveFile(dir: string, path: string): string {
  const target = resolveInside(dir, path);
  if (!posesAsMarkdown(path, target)) return target;
  throw new MemrepoError("not-markdown", `${path} is a link to a file that is not Markdown. Use a real file there.`);
}

/** Agents are given Markdown, so a link could otherwise hand them a file such as `.env`. */
function posesAsMarkdown(path: string, target: string): boolean {
  return /\.md$/i.test(path) && !/\.(?:md[cx]?|markdown)$/i.test(target);
}
