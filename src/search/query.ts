import { readDay, utcDay } from "../text/dates.js";
import { LIMITS } from "../text/limits.js";
import type { DocumentText } from "./search-index.js";
import { foldText, isAscii, isGram, tokenizeWords } from "./tokenize.js";

/** Single characters make one-character queries work, but say far less than the bigrams around them. */
const UNIGRAM_WEIGHT = 0.3;

/** Plain words and quoted phrases: no word in a query is an operator. */
export interface Query {
  /** As typed. */
  text: string;
  /** Each distinct term with its weight. */
  terms: ReadonlyMap<string, number>;
  /** The terms again, grouped by the word they came from. */
  words: ReadonlyArray<readonly string[]>;
  /** The days and months that the query names. */
  periods: readonly Period[];
  /** What stands in quotes, as typed. Its words are among the terms too. */
  phrases: readonly string[];
}

export function parseQuery(text: string): Query {
  const words = tokenizeWords(text);
  const terms = new Map<string, number>();
  for (const term of words.flat()) terms.set(term, isUnigram(term) ? UNIGRAM_WEIGHT : 1);
  return { text, terms, words, periods: findPeriods(text), phrases: findPhrases(text) };
}

export function isUnigram(term: string): boolean {
  return isGram(term) && [...term].length === 1;
}

/** Of an over-long query both ends are kept, since what is pasted tends to sit in the middle. */
export function keepEnds(text: string, warnings: string[]): string {
  if (text.length <= LIMITS.queryLength) return text;
  const half = LIMITS.queryLength / 2;
  warnings.push(
    `The query has ${text.length} characters, so only its first and last ${half} were searched. Give the words that matter.`,
  );
  return `${text.slice(0, half)}\n${text.slice(-half)}`;
}

/** Single quotes are missing on purpose: most of them are apostrophes. */
const QUOTE_PAIRS = ['""', "“”", "„“", "＂＂", "「」", "『』", "«»"];
const QUOTED = QUOTE_PAIRS.map(([open, close]) => `${open}[^${open}${close}]*${close}`).join("|");
/** In characters. Anything longer is a pasted passage. */
const LONGEST_PHRASE = 120;
/** Outside ASCII each letter stands alone, since spaces do not mark the words of every script. */
const UNIT = String.raw`[a-z0-9]+|[\p{L}\p{N}]`;

function findPhrases(query: string): string[] {
  const quoted = (query.match(new RegExp(QUOTED, "g")) ?? []).map((phrase) => phrase.slice(1, -1));
  return quoted.filter((phrase) => phrase.length <= LONGEST_PHRASE && spell(phrase).trim() !== "");
}

/** Whether each phrase is in one field, word for word. Case, accents, spacing and punctuation do not count. */
export function holdsPhrases({ title, summary, keywords, body }: DocumentText, phrases: readonly string[]): boolean {
  const fields = [title, summary, keywords, body].map(spell);
  return phrases.map(spell).every((phrase) => fields.some((field) => field.includes(phrase)));
}

function spell(text: string): string {
  const units = isAscii(text)
    ? text.toLowerCase().match(/[a-z0-9]+/g)
    : foldText(text).toLowerCase().match(new RegExp(UNIT, "gu"));
  return ` ${units?.join(" ") ?? ""} `;
}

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
