import { stem } from "porter2";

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
export function chainTerms(chain: string): readonly string[] {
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
