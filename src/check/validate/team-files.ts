import { readdirSync } from "node:fs";
import { join } from "node:path";
import { gitRecords } from "../../store/git/run.js";
import { CONFIG_FILE, isPrivatePath, MEMORIES, PERSONAL, SIDECAR } from "../../store/layout.js";
import { brokenFile, type MemoryFile } from "../../store/memory/file.js";
import { readMemoryFile } from "../../store/memory/read.js";
import { projectPath, type Root } from "../../store/root.js";
import { folderTree, type Listing, type Tree } from "../../store/tree.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { locateInside, relativePath } from "../../text/paths.js";
import { flatMapWithProgress } from "../../text/progress.js";

/** What the team shares of a root. Paths are relative to it. */
export interface TeamListing {
  tree: Tree;
  /** Files of any kind. */
  paths: string[];
  /** The files and the folders above them. */
  entries: string[];
  /** Symbolic links that lead out of the root, or nowhere. */
  escapingLinks: string[];
  /** What else was not followed. */
  skipped: Listing["skipped"];
  trackedPrivate: string[];
  warnings: string[];
}

export function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

export function listTeamFiles(root: Root): TeamListing {
  const tree = folderTree(root.dir);
  // A root may be a whole repository, so other folders are not ours to judge.
  const listings = [listTopFiles(root.dir), ...[MEMORIES, SIDECAR, PERSONAL].map((folder) => tree.list(folder))];
  // Only a config says that the private folders are private; the blueprint's trees commit them.
  const hasConfig = tree.read(CONFIG_FILE) !== undefined;
  const tracked = hasConfig ? listTrackedPrivate(root) : [];
  const trackedPrivate = new Set(tracked);
  const isShared = (path: string): boolean => !hasConfig || !isPrivatePath(path) || trackedPrivate.has(path);

  const paths = listings.flatMap(({ files }) => files).filter(isShared);
  const unread = listings.flatMap(({ skipped }) => skipped).filter(({ path }) => isShared(path));
  const escapingLinks = new Set(unread.map(({ path }) => path).filter((path) => !locateInside(root.dir, path)));
  return {
    tree,
    paths,
    entries: [...listFolders(paths), ...paths],
    escapingLinks: [...escapingLinks],
    skipped: unread.filter(({ path }) => !escapingLinks.has(path)),
    trackedPrivate: [...trackedPrivate],
    warnings: tracked ? [] : ["git is not on the PATH, so nothing checked whether private files are tracked."],
  };
}

function listTopFiles(dir: string): Listing {
  const listing: Listing = { files: [], skipped: [] };
  for (const path of readdirSync(dir).filter(isMarkdown).sort()) {
    if (locateInside(dir, path)) listing.files.push(path);
    else listing.skipped.push({ path, reason: "it is a link that leads out of the root" });
  }
  return listing;
}

/** Undefined when there is no git to ask. */
function listTrackedPrivate(root: Root): string[] | undefined {
  if (!root.git) return [];
  try {
    // Not asked in the root, which may be a bare repository that came with a clone.
    const folders = [SIDECAR, PERSONAL].map((folder) => projectPath(root, folder));
    const tracked = gitRecords(root.project, ["-c", "core.fsmonitor=false", "ls-files", "-z", "--", ...folders]);
    return tracked.map((path) => relativePath(root.dir, join(root.project, path))).filter(isPrivatePath);
  } catch (error) {
    if (error instanceof MemrepoError && error.code === "git-missing") return undefined;
    throw error;
  }
}

function listFolders(paths: readonly string[]): Set<string> {
  const folders = new Set<string>();
  for (const path of paths) {
    let end = path.lastIndexOf("/");
    for (; end > 0 && !folders.has(path.slice(0, end)); end = path.lastIndexOf("/", end - 1))
      folders.add(path.slice(0, end));
  }
  return folders;
}

/** The team's files: the root's Markdown and its config. What cannot be read comes back with a `problem`. */
export function readTeamFiles(root: Root, { tree, paths, skipped }: TeamListing = listTeamFiles(root)): MemoryFile[] {
  const config = tree.read(CONFIG_FILE);
  return [
    ...(config ? [toPlainFile(CONFIG_FILE, config)] : []),
    ...flatMapWithProgress(root, "Reading files", paths.filter(isMarkdown), (path) => readMemoryFile(tree, path) ?? []),
    ...skipped.map(({ path, reason }) =>
      brokenFile(path, "", 0, `Not read: ${reason}. Move it into the root's folders.`),
    ),
  ];
}

export function toPlainFile(path: string, bytes: Buffer): MemoryFile {
  return { path, text: toLf(decodeText(bytes, path)), frontmatter: { kind: "none", bodyStart: 0 } };
}
