import { MemrepoError } from "./errors.js";

const DAY_MS = 86_400_000;
const MONTHS = "january february march april may june july august september october november december".split(" ");

/** Nearly every stored day is one that each month has, which needs no look at the calendar. */
const PLAIN_DAY = /^\d{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])$/;
const YEAR_FIRST = /^(\d{4}) ?[-/.年년] ?(\d{1,2}) ?[-/.月월] ?(\d{1,2})[日일.]?(?:[Tt ]\d{1,2}:\d{2}.*)?$/;
const YEAR_LAST = /^(\d{1,2})[-/.](\d{1,2})[-/.](\d{4})$/;
const MONTH_THEN_DAY = /^(?<name>[a-z]{3,9})\.? (?<day>\d{1,2})(?:st|nd|rd|th)?,? (?<year>\d{4})$/i;
const DAY_THEN_MONTH = /^(?<day>\d{1,2})(?:st|nd|rd|th)?[ -](?<name>[a-z]{3,9})\.?,?[ -](?<year>\d{4})$/i;

/** `day` is `YYYY-MM-DD`; `problem` completes a sentence about the value. */
export type DayReading = { day: string; problem?: undefined } | { day?: undefined; problem: string };

/** Reads a day as people type it, and refuses to guess between day-first and month-first. */
export function readDay(typed: string): DayReading {
  if (PLAIN_DAY.test(typed)) return { day: typed };
  const text = typed.normalize("NFKC").trim();
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return calendarDay(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]));

  const yearLast = YEAR_LAST.exec(text);
  if (yearLast) {
    const [first = 0, second = 0, year = 0] = yearLast.slice(1).map(Number);
    if (first > 12 || second > 12 || first === second) {
      return calendarDay(year, Math.min(first, second), Math.max(first, second));
    }
    return { problem: "is ambiguous: either the day or the month may come first. Write it as YYYY-MM-DD" };
  }

  const { name, day, year } = (MONTH_THEN_DAY.exec(text) ?? DAY_THEN_MONTH.exec(text))?.groups ?? {};
  const month = name === undefined ? 0 : MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1;
  return month > 0
    ? calendarDay(Number(year), month, Number(day))
    : { problem: "is not a date. Write it as YYYY-MM-DD" };
}

/** Reads an option's value as a day. `name` opens the sentence that refuses it. */
export function dayOption(name: string, typed: string): string {
  const { day, problem } = readDay(typed);
  if (day === undefined) throw new MemrepoError("invalid-option", `${name} "${typed}" ${problem}.`);
  return day;
}

function calendarDay(year: number, month: number, day: number): DayReading {
  const date = new Date(Date.UTC(year, month - 1, day));
  if (date.getUTCMonth() !== month - 1 || date.getUTCDate() !== day) {
    return { problem: "is not a day of the calendar. Write a real date as YYYY-MM-DD" };
  }
  return { day: `${String(year).padStart(4, "0")}-${twoDigits(month)}-${twoDigits(day)}` };
}

/** The day on the user's wall calendar: for dates that we write. */
export function localDay(instant: Date = new Date()): string {
  return `${instant.getFullYear()}-${twoDigits(instant.getMonth() + 1)}-${twoDigits(instant.getDate())}`;
}

/** The day for verdicts such as "expired", which must not depend on the time zone. */
export function utcDay(instant: Date = new Date()): string {
  return instant.toISOString().slice(0, 10);
}

/** Local time with its offset, such as `2031-01-10T09:00:00+13:00`. */
export function localInstant(instant: Date = new Date()): string {
  const offset = -instant.getTimezoneOffset();
  const time = [instant.getHours(), instant.getMinutes(), instant.getSeconds()].map(twoDigits).join(":");
  const zone = `${twoDigits(Math.floor(Math.abs(offset) / 60))}:${twoDigits(Math.abs(offset) % 60)}`;
  return `${localDay(instant)}T${time}${offset < 0 ? "-" : "+"}${zone}`;
}

export function daysBetween(earlierDay: string, laterDay: string): number {
  return (Date.parse(laterDay) - Date.parse(earlierDay)) / DAY_MS;
}

export function addDays(day: string, days: number): string {
  return utcDay(new Date(Date.parse(day) + days * DAY_MS));
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}
