// @ts-expect-error The package has no types for its dictionaries.
import pairs from "opencc-js/dict/TSCharacters";
import { stem } from "porter2";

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

// Words that also name things in code (all, any, before, after, down, up, off, out, once, only) are left searchable.
const STOP_WORDS = new Set(
  `a about also am an and are as at be because been being both but by can cannot could did do does doing done each for
  from had has have having he her here hers herself him himself his how i if in into is it its itself just may me might
  must my myself no nor not of on or our ours ourselves shall she should so some such than that the their theirs them
  themselves then there these they this those to too us very was we were what when where whether which while who whom
  whose why will with would you your yours yourself`.split(/\s+/),
);

// Each entry is a base form and the forms that no stemmer reaches. Those with a second sense (left, bit) are left out.
const IRREGULAR_FORMS = `become became,begin began begun,bind bound,break broke broken,bring brought,build built,
  buy bought,catch caught,child children,choose chose chosen,come came,deal dealt,dig dug,draw drew drawn,
  drink drank drunk,drive drove driven,eat ate eaten,fall fell fallen,feed fed,feel felt,fight fought,find found,
  fly flew flown,forbid forbade forbidden,forget forgot forgotten,freeze froze frozen,get got gotten,give gave given,
  go goes went gone,grow grew grown,hang hung,hear heard,hide hid hidden,hold held,index indices,keep kept,
  know knew known,lead led,learn learnt,lose lost,make made,mean meant,meet met,override overrode overridden,
  overwrite overwrote overwritten,pay paid,rebuild rebuilt,rerun reran,rewrite rewrote rewritten,ride rode ridden,
  rise risen,run ran,say said,see saw seen,seek sought,sell sold,send sent,shake shook shaken,show shown,
  shrink shrank shrunk,sing sang sung,sit sat,sleep slept,speak spoke spoken,spend spent,spin spun,stand stood,
  steal stole stolen,stick stuck,swim swam swum,take took taken,teach taught,tear tore torn,tell told,think thought,
  throw threw thrown,understand understood,undo undid undone,wake woke woken,wear wore worn,win won,
  withdraw withdrew withdrawn,write wrote written`;

const BASE_FORMS = new Map<string, string>();
for (const entry of IRREGULAR_FORMS.split(",")) {
  const [base = "", ...forms] = entry.trim().split(" ");
  for (const form of forms) BASE_FORMS.set(form, base);
}

const NEGATED_AUXILIARY = /^[a-z]+n't$/i;
const CLITIC = /'(?:s|d|m|ll|re|ve)$/i;
const LETTERS_ONLY = /^[a-z]+$/;

/** `Ada's` is `Ada`; `won't` and its kin come down to the stop word `not`. */
function withoutContraction(word: string): string {
  return NEGATED_AUXILIARY.test(word) ? "not" : word.replace(CLITIC, "");
}

/** The term for a lower-case word, or nothing for a stop word. Only a word of plain letters is stemmed. */
function englishTerm(word: string): string | undefined {
  if (STOP_WORDS.has(word)) return undefined;
  return LETTERS_ONLY.test(word) ? stem(BASE_FORMS.get(word) ?? word) : word;
}

/** From the outside in: path segments, dotted names (a version stays whole), joined words, and changes of case. */
const BOUNDARIES: readonly RegExp[] = [
  /\/|::/,
  /(?<!\d)\.|\.(?!\d)/,
  /[-_']+/,
  // flush|Queue, utf8|Decode, HTTP|Server, but not the plural in URLs.
  /(?<=[a-z])(?=[A-Z])|(?<=[A-Z\d])(?=[A-Z](?!s\b)[a-z])/,
  // node|20 and 500|ms, but not the middle of a hash.
  /(?=\d[\d.]*$)(?<=^[A-Za-z]{2,})|(?=[A-Za-z]{2,}$)(?<=^[\d.]+)/,
];

/** Dropped so that `retry_max`, `retry-max` and `retryMax` are one term. Between digits it stays: 1-2 is not 12. */
const WORD_JOINER = /(?<!\d)[-_']|[-_'](?!\d)/g;
const PLAIN_WORD = /^[A-Za-z][a-z]{0,30}$/;
const VERSION_PREFIX = /^v(?=\d+\.\d)/;

/** Anything longer is an encoded blob, which its start identifies well enough. */
const LONGEST_PIECE = 96;
const HALF_CHARACTER = /[\ud800-\udbff]$/;
const CACHE_SIZE = 50_000;
const cache = new Map<string, readonly string[]>();

/** The terms of one word, identifier or path: the whole first, then its parts at every level. */
function chainTerms(chain: string): readonly string[] {
  let terms = cache.get(chain);
  if (terms === undefined) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    terms = PLAIN_WORD.test(chain) ? wordTerms(chain) : pieceTerms(withoutContraction(chain), 0);
    cache.set(chain, terms);
  }
  return terms;
}

function wordTerms(word: string): string[] {
  const term = englishTerm(word.toLowerCase());
  return term === undefined ? [] : [term];
}

function pieceTerms(piece: string, level: number): string[] {
  const whole = englishTerm(spell(piece));
  const terms = whole === undefined ? [] : [whole];
  for (const [depth, boundary] of BOUNDARIES.entries()) {
    if (depth < level) continue;
    const isLast = depth === BOUNDARIES.length - 1;
    const parts = isLast && piece.length > LONGEST_PIECE ? [piece] : piece.split(boundary);
    if (parts.length > 1) return terms.concat(parts.flatMap((part) => pieceTerms(part, depth + 1)));
  }
  return terms;
}

function spell(piece: string): string {
  const start = piece.length > LONGEST_PIECE ? piece.slice(0, LONGEST_PIECE).replace(HALF_CHARACTER, "") : piece;
  // Σ has two small forms, and which one it gets depends on what follows.
  return start.toLowerCase().replaceAll("ς", "σ").replace(WORD_JOINER, "").replace(VERSION_PREFIX, "");
}
