import type { Facts } from "../../search/search-index.js";
import { findStaleNotes } from "../../store/cite/citation.js";
import { HANDOFF_FILE, MEMORIES, SIDECAR } from "../../store/layout.js";
import { sourceReader } from "../../store/memory/imported.js";
import { USER_ORIGIN } from "../../store/origins.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { readProjectFile, reviewedPaths, type View } from "../../store/view.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import type { Headline } from "../../text/headline.js";
import { defuse } from "../../text/lines.js";
import { assertFileSize, relativePath } from "../../text/paths.js";
import { type Item, pageItem, UNREVIEWED_HEADING } from "./item.js";

/** Tells the imported memories whose file now has another version of their section. One that was only removed still holds. */
export function outdatedFinder(view: View): (memory: Headline & Pick<Facts, "imported" | "origin">) => boolean {
  const sourceOf = sourceReader((path) => readProjectFile(view, path));
  return (memory): boolean => {
    const marks = memory.origin ? [] : (memory.imported ?? []);
    return (
      marks.every((mark) => !sourceOf(mark.file).holds(mark)) &&
      marks.some(({ file }) => sourceOf(file).resembles(memory))
    );
  };
}

export async function markStale<Marked extends Item>(root: Root, items: readonly Marked[]): Promise<Marked[]> {
  const notes = await findStaleNotes(root, items);
  return items.map((item, index) => {
    if (notes[index] === undefined) return item;
    const mark = (text: string): string =>
      `- (stale: ${defuse(notes[index] ?? "")}; check the code) ${text.slice("- ".length)}`;
    return { ...item, stale: true, full: mark(item.full), brief: mark(item.brief) };
  });
}

/** What differs from the base goes last, under a heading that says so. What is the user's own is neither. */
export function markReviewed(root: View, items: readonly Item[]): Item[] {
  if (items.length === 0 || root.base() === undefined) return [...items];
  const isTracked = ({ id, path, origin }: Item): boolean =>
    origin !== USER_ORIGIN && (id === HANDOFF_ID || path.startsWith(`${MEMORIES}/`));
  const own = items.filter((item) => isTracked(item) && item.origin === undefined);
  const paths = reviewedPaths(
    root,
    own.map(({ path }) => path),
  );
  const marked = items.map((item) => {
    const reviewed = item.origin
      ? root.origins.find(({ name }) => name === item.origin)?.reviewed === true
      : paths.has(item.path);
    return { ...item, reviewed, section: isTracked(item) && !reviewed ? UNREVIEWED_HEADING : item.section };
  });
  return marked.sort(
    (first, second) => Number(first.section === UNREVIEWED_HEADING) - Number(second.section === UNREVIEWED_HEADING),
  );
}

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
