import { readDay, utcDay } from "../text/dates.js";

/** The first and last day, as YYYY-MM-DD, on which something from a named day or month may have been talked about. */
export interface Period {
  from: string;
  to: string;
}

/** People report on a day's work in the days that follow. */
const DAYS_AFTER = 7;

const YEAR = String.raw`(?<!\d)(?<year>(?:19|20)\d\d)(?!\d)`;
const MONTH = String.raw`(?<month>\d\d?)(?!\d)`;
const MONTH_NAME = String.raw`(?<name>(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6})\.?`;
const DAY = String.raw`(?<day>\d\d?)(?!\d)`;
const ORDINAL_DAY = `${DAY}(?:st|nd|rd|th)?`;

// 2031-04-05, 2031年4月5日, April 5, 2031 and 5 April 2031, each also without its day.
const DATE_FORMS = [
  `${YEAR}[-/]${MONTH}(?:[-/]${DAY})?`,
  `${YEAR} ?[年년] ?${MONTH} ?[月월](?: ?${DAY} ?[日号일])?`,
  String.raw`\b${MONTH_NAME} ${ORDINAL_DAY}[, ] ?${YEAR}`,
  String.raw`\b(?:${ORDINAL_DAY} (?:of )?)?${MONTH_NAME}[, ] ?${YEAR}`,
];

/** The dates in a query. Only those with a year count, since "may" and "3/4" are seldom dates. */
export function findPeriods(query: string): Period[] {
  const text = query.normalize("NFKC").toLowerCase();
  if (!/\d{4}/.test(text)) return [];
  return DATE_FORMS.flatMap((form) => [...text.matchAll(new RegExp(form, "g"))]).flatMap(({ groups = {} }) => {
    const { year, month, name, day } = groups;
    const from = readDay(name ? `${day ?? 1} ${name} ${year}` : `${year}-${month}-${day ?? 1}`).day;
    return from === undefined ? [] : { from, to: lastDay(from, day === undefined ? "month" : "day") };
  });
}

function lastDay(from: string, span: "day" | "month"): string {
  const date = new Date(from);
  if (span === "month") date.setUTCMonth(date.getUTCMonth() + 1, 0);
  date.setUTCDate(date.getUTCDate() + DAYS_AFTER);
  return utcDay(date);
}
