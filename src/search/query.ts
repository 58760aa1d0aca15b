import { LIMITS } from "../text/limits.js";
import { findPeriods, type Period } from "./periods.js";
import { findPhrases } from "./phrases.js";
import { isGram, tokenizeWords } from "./tokenize.js";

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
