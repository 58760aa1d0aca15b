import { foldText } from "./fold.js";
import { chainTerms } from "./identifiers.js";
import { chainPattern, isAscii, unicodePatterns } from "./patterns.js";
import { toSimplified } from "./simplified.js";

const ASCII_CHAIN = new RegExp(chainPattern("[A-Za-z0-9]"), "g");

/** The search terms of a text, in order and with repeats. Documents and queries both go through here. */
export function tokenize(text: string): string[] {
  const terms: string[] = [];
  for (const word of tokenizeWords(text)) for (const term of word) terms.push(term);
  return terms;
}

/**
 * The same terms, grouped by the word they came from. An identifier gives itself and then its parts, a run of
 * Chinese, Japanese or Korean gives its bigrams and then its characters, and a stop word gives no group.
 */
export function tokenizeWords(text: string): Array<readonly string[]> {
  const words = isAscii(text) ? (text.match(ASCII_CHAIN) ?? []).map(chainTerms) : unicodeWords(text);
  return words.filter((terms) => terms.length > 0);
}

/** Whether a term is a character or a bigram of a script that is indexed without word boundaries. */
export function isGram(term: string): boolean {
  return !isAscii(term) && unicodePatterns().unspaced.test(term);
}

function unicodeWords(text: string): Array<readonly string[]> {
  const words = foldText(text).match(unicodePatterns().word) ?? [];
  return words.map((word) => (isGram(word) ? gramTerms(word) : chainTerms(word)));
}

function gramTerms(run: string): string[] {
  const characters = [...run].map(toSimplified);
  const bigrams = characters.slice(1).map((character, before) => characters[before] + character);
  return bigrams.concat(characters);
}
