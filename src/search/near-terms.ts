import SearchableMap from "minisearch/SearchableMap";
import type { Query } from "./query.js";
import type { SearchIndex } from "./search-index.js";
import { isGram, tokenize } from "./tokenize.js";

/** A guess counts for less than a word that was typed. */
const GUESS_WEIGHT = 0.5;
const MOST_WORDS = 8;
const MOST_GUESSES = 8;
/** The letters that a term needs for each kind of guess. */
const SHORTEST = { prefix: 3, swap: 4, oneEdit: 5, twoEdits: 8 };
/** The letters of an ending that the stemmer would have cut, had it been typed whole and right. */
const LONGEST_ENDING = 4;

/** For each word that no document holds, adds the terms that it may be the start or a misspelling of. */
export function addNearTerms(index: SearchIndex, query: Query, typed: string, warnings: string[]): Query {
  const isHeld = (term: string): boolean => index.postings(term).documents.length > 0;
  const terms = new Map(query.terms);
  const unknown = new Set(query.words.map(([term = ""]) => term).filter((term) => !isGram(term) && !isHeld(term)));
  for (const term of [...unknown].slice(0, MOST_WORDS)) {
    const guesses = findNear(index, term, isHeld).filter((guess) => !terms.has(guess));
    if (guesses.length === 0) continue;
    for (const guess of guesses) terms.set(guess, GUESS_WEIGHT);
    const word = typed.split(/\s+/).find((piece) => tokenize(piece)[0] === term) ?? term;
    warnings.push(`Nothing holds "${word}", so words that start or are spelled like it were searched.`);
  }
  return { ...query, terms };
}

/** The guesses of the likeliest kind that gives any. */
function findNear(index: SearchIndex, term: string, isHeld: (term: string) => boolean): string[] {
  for (const guesses of guessesByKind(index, term)) {
    const held: string[] = [];
    for (const guess of guesses) if (held.length < MOST_GUESSES && isHeld(guess)) held.push(guess);
    if (held.length > 0) return held;
  }
  return [];
}

function* guessesByKind(index: SearchIndex, term: string): Generator<string[]> {
  // 4100 is neither the start of 41000 nor a slip for 4101.
  if (term.length < SHORTEST.prefix || /^[\d.]+$/.test(term)) return;
  yield index.termsStartingWith(term).sort((first, second) => first.length - second.length);
  if (term.length < SHORTEST.swap || /\d/.test(term)) return;
  yield Array.from({ length: term.length - 1 }, (_, at) => swapLetters(term, at));
  if (term.length < SHORTEST.oneEdit) return;
  // People seldom get the first letter wrong, and trusting it spares reading most of the vocabulary.
  const alike = index.termsStartingWith(term.charAt(0)).filter(({ length }) => Math.abs(length - term.length) <= 2);
  const vocabulary = SearchableMap.from(alike.map((known): [string, true] => [known, true]));
  yield [...vocabulary.fuzzyGet(term, 1).keys()].sort();
  if (term.length < SHORTEST.twoEdits) return;
  yield [...vocabulary.fuzzyGet(term, 2).keys()].sort();
  const stems = Array.from({ length: LONGEST_ENDING }, (_, cut) => term.slice(0, -cut - 1));
  yield stems.filter(({ length }) => length > SHORTEST.oneEdit);
}

function swapLetters(term: string, at: number): string {
  return term.slice(0, at) + term.charAt(at + 1) + term.charAt(at) + term.slice(at + 2);
}
