import { forbiddenPatterns, type RedactOptions, redact } from "../../safety/redact.js";
import type { Turn } from "../../store/private/evidence.js";
import type { Settings } from "../../store/settings/definitions.js";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import { shorten } from "../../text/lines.js";
import type { Losses, PlacedTurn } from "./read-transcript.js";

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

/** Keeps both ends of a long turn, since people write before and after what they paste. */
function withoutMiddle(text: string): string {
  if (text.length <= LIMITS.turnLength) return text;
  const [head, tail] = [text.slice(0, LIMITS.turnLength / 2), text.slice(-LIMITS.turnLength / 2)].map(wholeCharacters);
  return `${head}\n[…]\n${tail}`;
}

function wholeCharacters(text: string): string {
  return text.replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

/** Redacts as the user's settings say. */
export class Redactor {
  #forText: RedactOptions;
  #forNames: RedactOptions;

  constructor(settings: Settings) {
    const forbidden = forbiddenPatterns(settings["redaction.patterns"]);
    const enabled = settings["redaction.enabled"];
    this.#forText = { forbidden, detect: enabled ? "all" : "none" };
    this.#forNames = { forbidden, detect: enabled ? "labelled" : "none" };
  }

  text(text: string): ReturnType<typeof redact> {
    return redact(text, this.#forText);
  }

  /** For ids and session names: two that differ only in their secrets stay different. */
  name(name: string): string {
    const { text, count } = redact(name, this.#forNames);
    return count > 0 ? `${text}-${shortHash(name, 6)}` : text;
  }
}

const DATE = /(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})/;
const TIME = /(?:[T ](\d{1,2}):(\d{2})(?::(\d{2})([.,]\d{1,9})?)?)?/;
const ZONE = / ?(?:Z|UTC|GMT|([+-]\d{2}):?(\d{2})?)?/;
const YEAR_FIRST = new RegExp(`^${DATE.source}${TIME.source}${ZONE.source}$`, "i");
const EPOCH = /^\d{9,13}(?:\.\d+)?$/;
// As seconds this would be past the year 5000.
const FIRST_IN_MILLISECONDS = 1e11;

/**
 * An ISO 8601 instant, from a year-first date or from Unix seconds or milliseconds; undefined for anything else.
 * A time with no zone is read as UTC, so that its day stays as written on every machine.
 */
export function readTimestamp(value: unknown): string | undefined {
  const text = typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  if (EPOCH.test(text)) {
    const count = Number(text);
    return new Date(count < FIRST_IN_MILLISECONDS ? count * 1000 : count).toISOString();
  }
  const [, year, month, day, hour, minute, second, fraction = "", zoneHour, zoneMinute] = YEAR_FIRST.exec(text) ?? [];
  if (year === undefined) return undefined;
  const local = `${year}-${pad(month)}-${pad(day)}T${pad(hour)}:${pad(minute)}:${pad(second)}`;
  const instant = `${local}${fraction.replace(",", ".")}${zoneHour ? `${zoneHour}:${pad(zoneMinute)}` : "Z"}`;
  // Date rolls 30 February over into March.
  const exists = !Number.isNaN(Date.parse(instant)) && new Date(`${local}Z`).getUTCDate() === Number(day);
  return exists ? instant : undefined;
}

function pad(digits = "0"): string {
  return digits.padStart(2, "0");
}
