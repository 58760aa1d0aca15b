import { readdirSync } from "node:fs";
import { gitRecords } from "../git/run.js";
import { CONFIG_FILE, MEMORIES, PERSONAL, SIDECAR } from "../store/layout.js";
import { brokenFile, type MemoryFile } from "../store/memory-file.js";
import { locateInside } from "../store/paths.js";
import { readMemoryFile } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import { folderTree, type Listing } from "../store/tree.js";
import { decodeText, toLf } from "../text/encoding.js";

const PRIVATE_PATH = new RegExp(`^(?:${SIDECAR}/(?:indexes|sessions|evidence)|${PERSONAL})(?:$|/(?!README\\.md$))`);

export function isMarkdown(path: string): boolean {
  return /\.md$/i.test(path);
}

/** The team's files: the root's Markdown and its config. What cannot be read comes back with a `problem`. */
export function readTeamFiles(root: Root): MemoryFile[] {
  const tree = folderTree(root.dir);
  // A root may be a whole repository, so other folders are not ours to judge.
  const listings = [listTopFiles(root.dir), ...[MEMORIES, SIDECAR, PERSONAL].map((folder) => tree.list(folder))];
  const config = tree.read(CONFIG_FILE);
  // Only a config says that the private folders are private; the blueprint's trees commit them.
  const isShared = config ? sharedPathTest(root) : (): boolean => true;

  const paths = listings
    .flatMap(({ files }) => files)
    .filter(isMarkdown)
    .filter(isShared);
  const skipped = listings.flatMap((listing) => listing.skipped).filter(({ path }) => isShared(path));
  return [
    ...(config ? [toPlainFile(CONFIG_FILE, config)] : []),
    ...paths.flatMap((path) => readMemoryFile(tree, path) ?? []),
    ...skipped.map(({ path, reason }) =>
      brokenFile(path, "", 0, `Not read: ${reason}. Move it into the root's folders.`),
    ),
  ];
}

export function toPlainFile(path: string, bytes: Buffer): MemoryFile {
  return { path, text: toLf(decodeText(bytes, path)), frontmatter: { kind: "none", bodyStart: 0 } };
}

function listTopFiles(dir: string): Listing {
  const listing: Listing = { files: [], skipped: [] };
  for (const path of readdirSync(dir).filter(isMarkdown).sort()) {
    if (locateInside(dir, path)) listing.files.push(path);
    else listing.skipped.push({ path, reason: "it is a link that leads out of the root" });
  }
  return listing;
}

function sharedPathTest(root: Root): (path: string) => boolean {
  let tracked: Set<string> | undefined;
  return (path: string): boolean => {
    if (!PRIVATE_PATH.test(path)) return true;
    tracked ??= new Set(
      root.git ? gitRecords(root.dir, ["-c", "core.fsmonitor=false", "ls-files", "-z", "--", SIDECAR, PERSONAL]) : [],
    );
    return tracked.has(path);
  };
}
