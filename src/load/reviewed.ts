import { MEMORIES } from "../store/layout.js";
import { type Review, reviewedPaths } from "../store/review.js";
import type { Root } from "../store/root.js";
import { type Item, UNREVIEWED_HEADING } from "./item.js";
import { HANDOFF_ID } from "./work-pages.js";

/** What differs from the base goes last, under a heading that says so. */
export function markReviewed(root: Root, items: readonly Item[], review: Review): Item[] {
  if (review.base === undefined) return [...items];
  const tracked = new Set(
    items.filter(({ id, path }) => id === HANDOFF_ID || path.startsWith(`${MEMORIES}/`)).map(({ path }) => path),
  );
  const reviewed = reviewedPaths(root, review, [...tracked]);
  const isUnreviewed = ({ path }: Item): boolean => tracked.has(path) && !reviewed.has(path);
  return [
    ...items.filter((item) => !isUnreviewed(item)).map((item) => ({ ...item, reviewed: reviewed.has(item.path) })),
    ...items.filter(isUnreviewed).map((item) => ({ ...item, section: UNREVIEWED_HEADING })),
  ];
}
