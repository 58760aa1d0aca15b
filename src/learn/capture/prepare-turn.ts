import type { Turn } from "../../store/private/evidence.js";
import { LIMITS } from "../../text/limits.js";
import { shorten } from "../../text/lines.js";
import type { Losses } from "./losses.js";
import type { PlacedTurn } from "./read-transcript.js";
import type { Redactor } from "./redactor.js";
import { readTimestamp } from "./timestamp.js";

const LONGEST_HUNK = 800;

export interface PreparedTurn {
  turn: Turn;
  redactions: number;
}

/** Makes a turn fit to store. Cutting comes after redaction, as half a secret is not recognised. */
export function prepareTurn(raw: PlacedTurn, id: string, redactor: Redactor, losses: Losses): PreparedTurn {
  const isNote = raw.role === "tool";
  const { text, count } = redactor.text(isNote ? raw.text.slice(0, LIMITS.noteSourceLength) : raw.text);
  const turn: Turn = { id, role: raw.role, text: isNote ? shorten(text, LIMITS.noteLength) : withoutMiddle(text) };
  if (!isNote && turn.text !== text)
    losses.note(`cut to the first and last ${LIMITS.turnLength / 2} characters`, raw.line);

  const name = raw.name === undefined ? undefined : redactor.text(raw.name);
  if (name) turn.name = shorten(name.text, LIMITS.noteLength);
  const timestamp = readTimestamp(raw.timestamp);
  if (timestamp) turn.timestamp = timestamp;
  else if (raw.timestamp) losses.note("kept without its time; write timestamps as 2031-04-05T09:30:00Z", raw.line);
  const [link, path, hunk] = [raw.review?.link, raw.review?.path, raw.review?.hunk].map((part) =>
    part ? redactor.text(part) : undefined,
  );
  // A comment stands under the last line of its hunk.
  if (raw.review)
    turn.review = {
      link: link?.text ?? "",
      path: path?.text,
      replyTo: raw.review.replyTo,
      hunk: hunk && wholeCharacters(hunk.text.slice(-LONGEST_HUNK)),
    };
  return { turn, redactions: [name, link, path, hunk].reduce((sum, part) => sum + (part?.count ?? 0), count) };
}

/** People write before and after what they paste. */
function withoutMiddle(text: string): string {
  if (text.length <= LIMITS.turnLength) return text;
  const [head, tail] = [text.slice(0, LIMITS.turnLength / 2), text.slice(-LIMITS.turnLength / 2)].map(wholeCharacters);
  return `${head}\n[…]\n${tail}`;
}

function wholeCharacters(text: string): string {
  return text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}
