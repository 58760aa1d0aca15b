import type { Facts } from "../../search/search-index.js";
import { findStaleNotes } from "../../store/cite/citation.js";
import { describeMention, knownStaleMentions } from "../../store/cite/stale-notes.js";
import { HANDOFF_FILE, MEMORIES, SIDECAR, USER_ORIGIN } from "../../store/layout.js";
import { sourceReader } from "../../store/memory/imported.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { readProjectFile, reviewedPaths, type View } from "../../store/view.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import type { Headline } from "../../text/headline.js";
import { defuse, oneLine, shorten } from "../../text/lines.js";
import { assertFileSize, relativePath } from "../../text/paths.js";
import { type Item, type MemoryText, noticeItem, pageItem, UNREVIEWED_HEADING } from "./item.js";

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

const MOST_STALE_LINES = 8;

/** What is stale in the rules that the host loads by itself: these memories and, at the start, the instruction files. */
export async function staleNotices(root: Root, loaded: readonly MemoryText[], isStart: boolean): Promise<Item[]> {
  const notes = await findStaleNotes(root, loaded);
  const inFiles = (isStart ? knownStaleMentions(root) : [])
    .filter(({ id }) => id === undefined)
    .sort((one, other) => one.file.split("/").length - other.file.split("/").length);
  const lines = [
    ...loaded.flatMap(({ summary }, at) => (notes[at] ? `- "${shorten(summary, 100)}": ${notes[at]}` : [])),
    ...inFiles.map((one) => `- ${oneLine(one.file)}:${one.line}: ${describeMention(one)}`),
  ];
  if (lines.length > MOST_STALE_LINES) lines.splice(MOST_STALE_LINES, lines.length, '- "memrepo validate" lists more.');
  return lines.map((line) =>
    noticeItem(`:stale-${shortHash(line, 8)}`, "Stale in your instructions: check the code", line),
  );
}

/** Items that differ from the base go last, under a heading that says so. Those of the user's own root stay in place. */
export function markReviewed(root: View, items: readonly Item[]): Item[] {
  if (items.length === 0 || root.base() === undefined) return [...items];
  const isTracked = ({ id, path, origin }: Item): boolean =>
    origin !== USER_ORIGIN && (id === HANDOFF_ID || path.startsWith(`${MEMORIES}/`));
  const own = items.filter((item) => isTracked(item) && item.origin === undefined).map(({ path }) => path);
  const paths = reviewedPaths(root, own);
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

const HANDOFF_ID = "handoff";
const SESSION_PAGES = { current: "The latest session", recent: "Recent sessions" };
/** A page's line about a session ends with the id of its note. */
const NOTE_ID = /\((session-[^\s()]+)\)$/m;

export function handoffItems(root: View, warnings: string[]): Item[] {
  const path = relativePath(root.dir, `${root.project}/${HANDOFF_FILE}`);
  const text = readPage(path, () => readProjectFile(root, HANDOFF_FILE), warnings);
  return text ? [pageItem(HANDOFF_ID, path, 2, `The hand-off note, in ${HANDOFF_FILE}`, text)] : [];
}

/** The hand-off note, and the pages on current and recent sessions. */
export function workPages(root: View, warnings: string[]): Item[] {
  const privatePage = ([id, name]: [string, string]): Item[] => {
    const path = `${SIDECAR}/indexes/${id}.md`;
    const text = readPage(path, () => folderTree(root.privateDir).read(path), warnings);
    return text ? [pageItem(id, path, 2, `${name}, in ${path}`, text)] : [];
  };
  return [...handoffItems(root, warnings), ...Object.entries(SESSION_PAGES).flatMap(privatePage)];
}

function readPage(path: string, read: () => Buffer | undefined, warnings: string[]): string | undefined {
  try {
    const bytes = read();
    assertFileSize(bytes?.length ?? 0, path);
    return bytes && toLf(decodeText(bytes, path)).trim();
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(`Skipped ${error.message}`);
    return undefined;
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
