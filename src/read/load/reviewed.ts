import { MEMORIES } from "../../store/layout.js";
import { USER_ORIGIN } from "../../store/origins.js";
import { reviewedPaths } from "../../store/reviewed.js";
import type { View } from "../../store/view.js";
import { type Item, UNREVIEWED_HEADING } from "./item.js";
import { HANDOFF_ID } from "./work-pages.js";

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
