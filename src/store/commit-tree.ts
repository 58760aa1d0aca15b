import { listCommit, readBlobs } from "./git/objects.js";
import { projectPath, type Root } from "./root.js";
import type { Listing, Tree } from "./tree.js";

/** The root's files as they are in a commit. */
export function commitTree(root: Root, commit: string): Tree {
  const prefix = root.dir === root.project ? "" : `${projectPath(root, "")}/`;
  const contents = new Map<string, Buffer | undefined>();

  return {
    list(folder: string): Listing {
      const entries = listCommit(root.project, commit, [`${prefix}${folder}` || "."]).map((entry) => ({
        ...entry,
        path: entry.path.slice(prefix.length),
      }));
      const files = entries.filter(({ mode }) => mode.startsWith("100"));
      // Whoever lists a folder reads its Markdown next, and one git process is far cheaper than one a file.
      const markdown = files.filter(({ path }) => /\.md$/i.test(path) && !contents.has(path));
      const blobs = readBlobs(
        root.project,
        markdown.map(({ object }) => object),
      );
      for (const [index, { path }] of markdown.entries()) contents.set(path, blobs[index]);
      const skipped = entries
        .filter(({ mode }) => !mode.startsWith("100"))
        .map(({ path }) => ({ path, reason: "it is a link or a submodule" }));
      return { files: files.map(({ path }) => path).sort(), skipped };
    },
    read(path: string): Buffer | undefined {
      if (!contents.has(path)) contents.set(path, readBlobs(root.project, [`${commit}:${prefix}${path}`])[0]);
      return contents.get(path);
    },
  };
}
