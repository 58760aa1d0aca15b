import { MemrepoError } from "../errors.js";
import { readBlobs } from "../git/objects.js";
import { HANDOFF_FILE, SIDECAR } from "../store/layout.js";
import { relativePath } from "../store/paths.js";
import type { Review } from "../store/review.js";
import type { Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { decodeText, toLf } from "../text/encoding.js";
import { type Item, pageItem } from "./item.js";

export const HANDOFF_ID = "handoff";

interface Page {
  id: string;
  path: string;
  name: string;
  read(): Buffer | undefined;
}

/** The hand-off note, and the pages on current and recent sessions. */
export function workPages(root: Root, { base, overrides }: Review, warnings: string[]): Item[] {
  const handoffPath = relativePath(root.dir, `${root.project}/${HANDOFF_FILE}`);
  const readHandoff = (): Buffer | undefined =>
    base && overrides
      ? readBlobs(root.project, [`${base.commit}:${HANDOFF_FILE}`])[0]
      : folderTree(root.project).read(HANDOFF_FILE);
  const privatePage = (id: string, name: string): Page => {
    const path = `${SIDECAR}/indexes/${id}.md`;
    return { id, path, name: `${name}, in ${path}`, read: () => folderTree(root.privateDir).read(path) };
  };
  const pages: Page[] = [
    { id: HANDOFF_ID, path: handoffPath, name: `The hand-off note, in ${HANDOFF_FILE}`, read: readHandoff },
    privatePage("current", "The latest session"),
    privatePage("recent", "Recent sessions"),
  ];
  return pages.flatMap(({ id, path, name, read }) => {
    try {
      const bytes = read();
      const text = bytes && toLf(decodeText(bytes, path)).trim();
      return text ? [pageItem(id, path, 2, name, text)] : [];
    } catch (error) {
      if (!(error instanceof MemrepoError)) throw error;
      warnings.push(`Skipped ${error.message}`);
      return [];
    }
  });
}
