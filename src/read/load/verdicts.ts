import type { Candidate } from "../../store/inbox/candidate.js";
import type { Inbox } from "../../store/inbox/inbox.js";
import type { Item } from "./item.js";

const REJECTED = " (a statement here was rejected in review)";

/** A turn holds a statement as it was made, so it says when the user has rejected that since. */
export function applyVerdicts(items: readonly Item[], box: Inbox): Item[] {
  const rejected = turnsBehind(box, ({ state }) => state === "rejected");
  return items.map((item) =>
    rejected.has(item.id) ? { ...item, full: item.full + REJECTED, brief: item.brief + REJECTED } : item,
  );
}

/** The ids of the turns in which these candidates were sighted. */
export function turnsBehind({ candidates }: Inbox, test: (candidate: Candidate) => boolean): Set<string> {
  return new Set(
    candidates.filter(test).flatMap(({ sightings }) => sightings.map(({ session, turn }) => `${session}#${turn}`)),
  );
}
