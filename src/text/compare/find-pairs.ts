import { type Comparison, compareParsed, IDENTICAL } from "./compare.js";
import { parseStatement, type Statement, type Term } from "./statement.js";

type Pair = Comparison & { first: number; second: number };

interface Entry {
  index: number;
  statement: Statement;
}

/** How many of its rarest words a text is filed under. */
const RARE_WORDS = 3;
/** A word in more texts than this is too common to suggest that two of them are related. */
const MOST_TEXTS_PER_WORD = 12;
/** How many earlier texts with the same wording each text is compared with. */
const NEIGHBOURS = 2;

const isWord = (term: Term): boolean => !term.token.kind;

function countWords(entries: readonly Entry[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { statement } of entries) for (const { id } of statement.terms) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

/** Independent of order. A collision costs one needless comparison. */
function hashTerms(terms: readonly Term[]): number {
  let sum = 0;
  for (const { id } of terms) {
    let hash = 0x811c9dc5;
    for (let at = 0; at < id.length; at++) hash = Math.imul(hash ^ id.charCodeAt(at), 0x01000193);
    sum = (sum + (hash ^ (hash >>> 15))) & 0x3fffffff;
  }
  return sum;
}

function findRareWords({ terms }: Statement, counts: Map<string, number>): string[] {
  const count = (id: string): number => counts.get(id) ?? 0;
  const rare = terms.map((term) => term.id).filter((id) => count(id) > 1 && count(id) <= MOST_TEXTS_PER_WORD);
  return rare.sort((a, b) => count(a) - count(b) || (a < b ? -1 : 1)).slice(0, RARE_WORDS);
}

/** A rare word alone is weak evidence, so half of the shorter text must be shared before a full comparison. */
function overlap(a: Statement, b: Statement): boolean {
  let shared = 0;
  for (const term of a.terms) if (b.byId.has(term.id)) shared++;
  return 2 * shared >= Math.min(a.terms.length, b.terms.length);
}

/**
 * `same` and `conflict` pairs within a list, in near-linear time. A text is compared with those that share a rare
 * word with it, and with the last few that have its words. Every exact copy is paired with its first occurrence.
 */
export function findAlikePairs(texts: readonly string[]): Pair[] {
  const pairs: Pair[] = [];
  const entries: Entry[] = [];
  const firstCopies = new Map<string, number>();
  texts.forEach((text, index) => {
    const first = firstCopies.get(text.trim());
    if (first !== undefined) pairs.push({ ...IDENTICAL, first, second: index });
    else {
      firstCopies.set(text.trim(), index);
      entries.push({ index, statement: parseStatement(text) });
    }
  });

  const counts = countWords(entries);
  const buckets = new Map<string | number, Entry[]>();
  for (const entry of entries) {
    const { statement, index } = entry;
    const candidates = new Set<Entry>();
    const file = (key: string | number, limit: number): void => {
      const bucket = buckets.get(key);
      if (!bucket) buckets.set(key, [entry]);
      else {
        for (const earlier of bucket) if (earlier !== entry) candidates.add(earlier);
        if (bucket.push(entry) > limit) bucket.shift();
      }
    };
    const words = statement.terms.filter(isWord);
    file(hashTerms(statement.terms), NEIGHBOURS);
    if (words.length < statement.terms.length) file(hashTerms(words), NEIGHBOURS);
    for (const word of findRareWords(statement, counts)) file(word, MOST_TEXTS_PER_WORD);
    for (const earlier of candidates) {
      if (!overlap(earlier.statement, statement)) continue;
      const comparison = compareParsed(earlier.statement, statement);
      if (comparison.verdict !== "distinct") pairs.push({ ...comparison, first: earlier.index, second: index });
    }
  }
  return pairs.sort((a, b) => a.first - b.first || a.second - b.second);
}
