import { englishTerm, withoutContraction } from "./english.js";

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
