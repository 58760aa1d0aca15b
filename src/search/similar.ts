import { append } from "../text/list.js";
import { tokenize } from "./tokenize.js";

/** The share of their terms that two similar statements have in common. */
const MUCH_OVERLAP = 0.5;
const FEWEST_SHARED = 2;
// A statement is looked up by its rarest terms, and meets only the latest statements that hold each, which bounds the work.
const NEIGHBOURS_PER_TERM = 12;

// Marks count as emphasis only around whole words, so `gen/**` and `__init__.py` keep theirs.
const EMPHASIS = /(?<![\w*/.\\-])(\*{1,3}|_)(?=[\p{L}\p{N}])([^*_]*[^\s*_/])\1(?![\w*/]|\.\w)/gu;
const CLOSING_PUNCTUATION = /(?<=[^\s./])[.!。;]$/;
const SPACE_BY_CJK = /(?<=[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af]) | (?=[\u3001-\u30ff\u3400-\u9fff\uac00-\ud7af])/g;

export interface Likeness {
  /** They are equal after normalising. Otherwise they only share many terms, and may well say the opposite. */
  isSame: boolean;
  /** From 0 to 1. */
  overlap: number;
}

/** A statement without what changes when it is retyped: case, width, spacing, emphasis and closing punctuation. */
export function statementKey(statement: string): string {
  const folded = statement.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").trim();
  const plain = folded.replaceAll("’", "'").replace(EMPHASIS, "$2").replace(CLOSING_PUNCTUATION, "");
  return plain.replaceAll("`", "").replace(SPACE_BY_CJK, "");
}

export function isSameStatement(first: string, second: string): boolean {
  return statementKey(first) === statementKey(second);
}

/** Items by their statements, for many look-ups among the same ones. */
export class SimilarIndex<Item> {
  readonly #entries: Array<{ item: Item; size: number }> = [];
  readonly #byKey = new Map<string, number[]>();
  readonly #byTerm = new Map<string, number[]>();

  add(statement: string, item: Item): void {
    const terms = new Set(tokenize(statement));
    const at = this.#entries.push({ item, size: terms.size }) - 1;
    append(this.#byKey, statementKey(statement), at);
    for (const term of terms) append(this.#byTerm, term, at);
  }

  /** The equal ones first, then the closest. */
  find(statement: string, leastOverlap = MUCH_OVERLAP): Array<Likeness & { item: Item }> {
    const terms = new Set(tokenize(statement));
    const same = new Set(this.#byKey.get(statementKey(statement)));
    const shared = new Uint32Array(this.#entries.length);
    for (const term of terms) for (const at of this.#byTerm.get(term) ?? []) shared[at] = (shared[at] ?? 0) + 1;
    const found: Array<Likeness & { item: Item }> = [];
    this.#entries.forEach(({ item, size }, at) => {
      const overlap = same.has(at) ? 1 : overlapOf(shared[at] ?? 0, size, terms.size);
      if (overlap >= leastOverlap) found.push({ item, overlap, isSame: same.has(at) });
    });
    return found.sort(
      (first, second) => Number(second.isSame) - Number(first.isSame) || second.overlap - first.overlap,
    );
  }
}

/** Pairs of equal or similar statements, with `first` before `second`. A repeat is paired only with its first copy. */
export function findSimilarPairs(
  statements: readonly string[],
  leastOverlap = MUCH_OVERLAP,
): Array<Likeness & { first: number; second: number }> {
  const { termLists, counts } = numberTerms(statements);
  const rarerFirst = (a: number, b: number): number => (counts[a] as number) - (counts[b] as number) || a - b;
  const [firstWithKey, byTerm] = [new Map<string, number>(), counts.map((): number[] => [])];
  // For each term and each earlier statement, the latest statement that held or met it.
  const [heldBy, metBy] = [new Int32Array(counts.length).fill(-1), new Int32Array(statements.length).fill(-1)];
  const pairs: Array<Likeness & { first: number; second: number }> = [];
  for (const [second, terms] of termLists.entries()) {
    const key = statementKey(statements[second] ?? "");
    const original = firstWithKey.get(key);
    if (original !== undefined) {
      pairs.push({ first: original, second, isSame: true, overlap: 1 });
      continue;
    }
    firstWithKey.set(key, second);
    for (const term of terms) heldBy[term] = second;
    // Two statements that share this many terms share one that is not among the commonest of either.
    const fewest = Math.floor((terms.length * leastOverlap) / (2 - leastOverlap));
    for (const term of terms.sort(rarerFirst).slice(0, terms.length - fewest + 1)) {
      const holders = byTerm[term] as number[];
      for (const first of holders.slice(-NEIGHBOURS_PER_TERM)) {
        if (metBy[first] === second) continue;
        metBy[first] = second;
        const others = termLists[first] as number[];
        let shared = 0;
        for (const other of others) if (heldBy[other] === second) shared += 1;
        const overlap = overlapOf(shared, terms.length, others.length);
        if (overlap >= leastOverlap) pairs.push({ first, second, isSame: false, overlap });
      }
      holders.push(second);
    }
  }
  return pairs;
}

/** Each statement's distinct terms as numbers, which compare far faster than text, and how many statements hold each. */
function numberTerms(statements: readonly string[]): { termLists: number[][]; counts: number[] } {
  const [numbers, counts] = [new Map<string, number>(), [] as number[]];
  const termLists = statements.map((statement) =>
    [...new Set(tokenize(statement))].map((term) => {
      const number = numbers.get(term) ?? numbers.size;
      if (number === numbers.size) numbers.set(term, number);
      counts[number] = (counts[number] ?? 0) + 1;
      return number;
    }),
  );
  return { termLists, counts };
}

function overlapOf(shared: number, firstSize: number, secondSize: number): number {
  return shared < FEWEST_SHARED ? 0 : (2 * shared) / (firstSize + secondSize);
}
