import { projectPath, type Root } from "../root.js";
import type { Listing, Tree } from "../tree.js";
import { listCommit, readBlobs, type TreeEntry } from "./objects.js";

const MARKDOWN = /\.md$/i;

/** The root's files as they are in a commit. */
export function commitTree(root: Root, commit: string): Tree {
  const prefix = root.dir === root.project ? "" : `${projectPath(root, "")}/`;
  const contents = new Map<string, Buffer | undefined>();
  const listed = new Map<string, TreeEntry[]>();

  // Whoever lists a layer reads its Markdown and the other layers next, and each git process costs more than many files.
  function fetchBelow(top: string): TreeEntry[] {
    const found = listCommit(root.project, commit, [`${prefix}${top}` || "."]);
    const entries = found.map((entry) => ({ ...entry, path: entry.path.slice(prefix.length) }));
    const markdown = entries.filter((entry) => isFile(entry) && MARKDOWN.test(entry.path) && !contents.has(entry.path));
    const objects = markdown.map(({ object }) => object);
    const blobs = readBlobs(root.project, objects);
    for (const [index, { path }] of markdown.entries()) contents.set(path, blobs[index]);
    listed.set(top, entries);
    return entries;
  }

  return {
    list(folder: string): Listing {
      const top = topOf(folder);
      const entries = (listed.get(top) ?? fetchBelow(top)).filter(
        ({ path }) => folder === "" || `${path}/`.startsWith(`${folder}/`),
      );
      const skipped = entries
        .filter((entry) => !isFile(entry))
        .map(({ path }) => ({ path, reason: "it is a link or a submodule" }));
      const files = entries.filter(isFile).map(({ path }) => path);
      return { files: files.sort(), skipped };
    },
    read(path: string): Buffer | undefined {
      const wouldBeFetched = MARKDOWN.test(path) && listed.has(topOf(path));
      if (!contents.has(path) && !wouldBeFetched)
        contents.set(path, readBlobs(root.project, [`${commit}:${prefix}${path}`])[0]);
      return contents.get(path);
    },
  };
}

function isFile({ mode }: TreeEntry): boolean {
  return mode.startsWith("100");
}

function topOf(path: string): string {
  return path.replace(/\/.*/s, "");
}
