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
  // A file that was renamed or deleted since leaves its folder.
  const found = files.flatMap(
    (file) => locate([file, posix.dirname(file)].slice(files.length > MOST_FILES ? 1 : 0))[0] ?? [],
  );
  const paths = draft.paths.length > 0 ? draft.paths : asList(found);
  // A reviewer's "always" is about the code at hand.
  const layer = draft.layer === "core" && paths.length + files.length > 0 ? "learnings" : draft.layer;
  return { ...draft, layer, paths, source: asList(places.map(({ link }) => link)) };
}
