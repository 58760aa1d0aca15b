import type { Facts } from "../../search/search-index.js";
import { findStaleNotes } from "../../store/cite/citation.js";
import { MEMORIES } from "../../store/layout.js";
import { sourceReader } from "../../store/memory/imported.js";
import { USER_ORIGIN } from "../../store/origins.js";
import { reviewedPaths } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { readProjectFile, type View } from "../../store/view.js";
import type { Headline } from "../../text/headline.js";
import { defuse } from "../../text/lines.js";
import { type Item, UNREVIEWED_HEADING } from "./item.js";
import { HANDOFF_ID } from "./work-pages.js";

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
