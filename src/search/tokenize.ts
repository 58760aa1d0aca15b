// @ts-expect-error The package has no types for its dictionaries.
import pairs from "opencc-js/dict/TSCharacters";
import { chainTerms } from "./words.js";

const NON_ASCII = /[\u0080-\uffff]/;

/** What may stand inside an identifier, a path, a version or a contraction. */
const JOINER = "(?:_{1,2}|::|[.']|-|/)";
/** The end of `C++`, `C#` and `F#`. */
const LANGUAGE_SUFFIX = String.raw`(?:(?<=\b[CcFf])(?:\+\+|#)(?!\w))`;

const UNSPACED_SCRIPTS = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"];
/** Part of Japanese words, but of no script of its own. */
const LONG_VOWEL_MARK = "ー";
const COMBINING_ACCENT = String.raw`[\u0300-\u036f]`;
/** Hebrew, Arabic and Syriac are mostly written without their marks. The tatweel only stretches a word. */
const VOWEL_POINT = String.raw`[[\p{Mn}&&[\u0591-\u074a\u08ca-\u08ff\ufb1e]]\u0640]`;
const INVISIBLE = String.raw`\p{Default_Ignorable_Code_Point}`;

interface UnicodePatterns {
  /** A run of an unspaced script, a chain in any other script, or an emoji. */
  word: RegExp;
  unspaced: RegExp;
  /** Marks on Latin and Greek letters, and vowel points. Elsewhere a mark makes another letter: か and が, и and й. */
  accents: RegExp;
  invisible: RegExp;
}

let compiled: UnicodePatterns | undefined;

export function isAscii(text: string): boolean {
  return !NON_ASCII.test(text);
}

/** Letters and digits with the joiners between them. The bound keeps a huge dotted blob off the regex stack. */
function chainPattern(letter: string): string {
  return `${letter}+(?:${JOINER}${letter}+){0,24}${LANGUAGE_SUFFIX}?`;
}

/** Compiled on first use: Unicode classes cost milliseconds, which a process that sees only ASCII need not pay. */
function unicodePatterns(): UnicodePatterns {
  compiled ??= compileUnicodePatterns();
  return compiled;
}

function compileUnicodePatterns(): UnicodePatterns {
  const unspaced = `[${UNSPACED_SCRIPTS.map((script) => `\\p{sc=${script}}`).join("")}${LONG_VOWEL_MARK}]`;
  const spacedLetter = String.raw`[[\p{L}\p{N}\p{M}]--${unspaced}]`;
  return {
    word: new RegExp(String.raw`${unspaced}+|${chainPattern(spacedLetter)}|\p{Extended_Pictographic}`, "gv"),
    unspaced: new RegExp(`^${unspaced}`, "v"),
    accents: new RegExp(String.raw`(?<=[\p{sc=Latin}\p{sc=Greek}])${COMBINING_ACCENT}+|${VOWEL_POINT}+`, "gv"),
    invisible: new RegExp(INVISIBLE, "gv"),
  };
}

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

/** Characters that Unicode does not decompose, each with what people type in its place. */
const PLAIN_FORMS: Record<string, string> = {
  ß: "ss",
  ẞ: "SS",
  æ: "ae",
  Æ: "AE",
  œ: "oe",
  Œ: "OE",
  ø: "o",
  Ø: "O",
  ł: "l",
  Ł: "L",
  đ: "d",
  Đ: "D",
  ı: "i",
  ё: "е",
  Ё: "Е",
  ٱ: "ا",
  "\u2019": "'",
  "\u2010": "-",
  "\u2011": "-",
};
const HAS_PLAIN_FORM = new RegExp(Object.keys(PLAIN_FORMS).join("|"), "g");
// NFKC would glue "TM" to the name before it. The zero-width space ends a word, unlike the other invisible characters.
const ENDS_WORD = /[™\u200b]/g;

/** Evens out widths, ligatures, accents and invisible characters. Case is kept, since it divides identifiers. */
export function foldText(text: string): string {
  const { accents, invisible } = unicodePatterns();
  const bare = text.replace(ENDS_WORD, " ").replace(invisible, "").normalize("NFKD").replace(accents, "");
  // Last, since normalisation brings out some of these characters (ǿ).
  return bare.normalize("NFC").replace(HAS_PLAIN_FORM, (character) => PLAIN_FORMS[character] ?? character);
}

let simplified: Map<string, string> | undefined;

/** One form for a character of either Chinese script, so that each finds the other. */
export function toSimplified(character: string): string {
  simplified ??= new Map((pairs as string).split("|").map((pair) => pair.split(" ", 2) as [string, string]));
  return simplified.get(character) ?? character;
}
