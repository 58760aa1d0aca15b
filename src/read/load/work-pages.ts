import { HANDOFF_FILE, SIDECAR } from "../../store/layout.js";
import { folderTree } from "../../store/tree.js";
import { readProjectFile, type View } from "../../store/view.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { assertFileSize, relativePath } from "../../text/paths.js";
import { type Item, pageItem } from "./item.js";

export const HANDOFF_ID = "handoff";
/** A page's line about a session ends with the id of its note. */
const NOTE_ID = /\((session-[^\s()]+)\)$/m;

interface Page {
  id: string;
  path: string;
  name: string;
  read(): Buffer | undefined;
}

export function handoffItems(root: View, warnings: string[]): Item[] {
  const read = (): Buffer | undefined => readProjectFile(root, HANDOFF_FILE);
  const path = relativePath(root.dir, `${root.project}/${HANDOFF_FILE}`);
  return readPage({ id: HANDOFF_ID, path, name: `The hand-off note, in ${HANDOFF_FILE}`, read }, warnings);
}

/** The hand-off note, and the pages on current and recent sessions. */
export function workPages(root: View, warnings: string[]): Item[] {
  const privatePage = (id: string, name: string): Item[] => {
    const path = `${SIDECAR}/indexes/${id}.md`;
    return readPage(
      { id, path, name: `${name}, in ${path}`, read: () => folderTree(root.privateDir).read(path) },
      warnings,
    );
  };
  return [
    ...handoffItems(root, warnings),
    ...privatePage("current", "The latest session"),
    ...privatePage("recent", "Recent sessions"),
  ];
}

function readPage({ id, path, name, read }: Page, warnings: string[]): Item[] {
  try {
    const bytes = read();
    assertFileSize(bytes?.length ?? 0, path);
    const text = bytes && toLf(decodeText(bytes, path)).trim();
    return text ? [pageItem(id, path, 2, name, text)] : [];
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Skipped ${error.message}`);
    return [];
  }
}

/** Tells of each session once: on the `current` page, else in its own note, else in its line of the `recent` page. */
export function withoutRepeats(pages: readonly Item[], notes: readonly Item[]): Item[] {
  const current = NOTE_ID.exec(pages.find(({ id }) => id === "current")?.full ?? "")?.[1];
  const told = new Set([current, ...notes.map(({ id }) => id)]);
  const trimmed = pages.flatMap((page) => {
    if (page.id !== "recent") return page;
    const lines = page.full.split("\n").filter((line) => !told.has(NOTE_ID.exec(line)?.[1] ?? ""));
    return lines.length > 1 ? { ...page, full: lines.join("\n") } : [];
  });
  return [...trimmed, ...notes.filter(({ id }) => id !== current)];
}
