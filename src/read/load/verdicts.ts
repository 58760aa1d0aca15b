import type { Inbox } from "../../store/inbox/inbox.js";
import { LAYER_FOLDERS, SIDECAR, STATED_LABEL } from "../../store/layout.js";
import type { Item } from "./item.js";

const REJECTED = " (a statement here was rejected in review)";
/** A note cuts a long statement short, so only this many of its letters are compared. */
const LETTERS_COMPARED = 60;

/**
 * Session notes and turns hold statements as they were made. Once the user has ruled on one, a note no longer lists it
 * (an accepted one is a memory now), and where a rejected one is still quoted, it says so.
 */
export function applyVerdicts(items: readonly Item[], { candidates }: Inbox): Item[] {
  const decided = candidates.filter(({ state, revision }) => !revision && state !== "pending" && state !== "withdrawn");
  const rejected = decided.filter(({ state }) => state === "rejected");
  const settled = new Set(decided.map(({ draft, firstSummary }) => openingOf(firstSummary ?? draft.summary)));
  const turnedDown = rejected
    .map(({ draft, firstSummary }) => openingOf(firstSummary ?? draft.summary))
    .filter(Boolean);
  const rejectedTurns = new Set(
    rejected.flatMap(({ sightings }) => sightings.map(({ session, turn }) => `${session}#${turn}`)),
  );

  function revise(line: string, { id, path }: Item): string[] {
    if (path.startsWith(`${LAYER_FOLDERS.evidence}/`)) return [rejectedTurns.has(id) ? line + REJECTED : line];
    const [, stated] = line.split(`- ${STATED_LABEL}: `);
    if (stated !== undefined && settled.has(openingOf(stated))) return [];
    const letters = lettersOf(line);
    return [turnedDown.some((opening) => letters.includes(opening)) ? line + REJECTED : line];
  }

  return items.map((item) => {
    if (!item.path.startsWith(`${SIDECAR}/`)) return item;
    const [full = "", brief = ""] = [item.full, item.brief].map((text) =>
      text
        .split("\n")
        .flatMap((line) => revise(line, item))
        .join("\n"),
    );
    return { ...item, full, brief };
  });
}

function lettersOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

function openingOf(statement: string): string {
  return lettersOf(statement).slice(0, LETTERS_COMPARED);
}
