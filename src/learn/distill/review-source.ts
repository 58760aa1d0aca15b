import { posix } from "node:path";
import type { Draft } from "../../store/draft.js";
import type { ReviewPlace } from "../../store/turn.js";
import { asList } from "../../text/list.js";

const MOST_FILES = 5;

/** Gives a lesson from code reviews the comments' links as its source and, unless it has paths, their files. */
export function withReviewSource(
  draft: Draft,
  places: readonly ReviewPlace[],
  locate: (written: string[]) => string[],
): Draft {
  if (places.length === 0) return draft;
  const files = asList(places.flatMap(({ path }) => path ?? []));
  const found = files.length > MOST_FILES ? locate(files.map((file) => posix.dirname(file))) : locate(files);
  const paths = draft.paths.length > 0 ? draft.paths : found;
  // A reviewer's "always" is about the code at hand.
  const layer = draft.layer === "core" && paths.length > 0 ? "learnings" : draft.layer;
  return { ...draft, layer, paths, source: asList(places.map(({ link }) => link)) };
}
