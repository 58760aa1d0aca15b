import { type Comparison, compareParsed, IDENTICAL } from "./compare.js";
import { readTokens } from "./read-tokens.js";
import { type ParsedStatement, parseStatement } from "./statement.js";

type Pair = Comparison & { first: number; second: number };

interface Word {
  hash: number;
  /** How many texts use it. */
  count: number;
  /** The last text that was seen to use it. */
  seenIn: number;
  isValue: boolean;
}

interface ComparedText {
  index: number;
  text: string;
  words: Word[];
  /** Most texts are never compared, so this is built on demand. */
  statement: ParsedStatement | undefined;
}

/** A word in this few texts suggests on its own that they are related. */
const RARE = 6;
/** A word in more texts than this belongs to a template, and suggests nothing. */
const COMMON = 400;
/** How many earlier texts in one bucket each text is compared with. */
const NEIGHBOURS = { sameWords: 1, rareWords: 5 };

/** Small enough for sums to stay fast integers. A collision costs one needless comparison. */
const mix = (sum: number, hash: number): number => (sum + hash) & 0x3fffffff;

function readEntry(text: string, index: number, dictionary: Map<string, Word>): ComparedText {
  const words: Word[] = [];
  for (const { role, key, kind } of readTokens(text)) {
    if (role !== "term") continue;
    let word = dictionary.get(key);
    if (!word) {
      const scrambled = Math.imul(dictionary.size + 1, 0x9e3779b1);
      const hash = Math.imul(scrambled ^ (scrambled >>> 15), 0x85ebca6b) >>> 2;
      word = { hash, count: 0, seenIn: -1, isValue: kind !== undefined };
      dictionary.set(key, word);
    }
    if (word.seenIn === index) continue;
    word.seenIn = index;
    word.count++;
    words.push(word);
  }
  return { index, text, words, statement: undefined };
}

/** The three rarest of the words that some other text uses, rarest first. */
function findRarest(words: readonly Word[]): Word[] {
  const rarest: Word[] = [];
  for (const word of words) {
    if (word.count === 1 || word.count > COMMON) continue;
    let at = rarest.length;
    for (; at > 0 && isRarer(word, rarest[at - 1] as Word); at--) rarest[at] = rarest[at - 1] as Word;
    rarest[at] = word;
    if (rarest.length > 3) rarest.pop();
  }
  return rarest;
}

function isRarer(a: Word, b: Word): boolean {
  return (a.count - b.count || a.hash - b.hash) < 0;
}

/** Files an entry under its words, its words without values, and its rarest words; returns those it met there. */
function fileEntry(entry: ComparedText, buckets: Map<number, ComparedText[]>): ComparedText[] {
  const met: ComparedText[] = [];
  const file = (key: number, limit: number): void => {
    const bucket = buckets.get(key);
    if (!bucket) return void buckets.set(key, [entry]);
    for (const earlier of bucket) if (earlier !== entry && !met.includes(earlier)) met.push(earlier);
    if (bucket.push(entry) > limit) bucket.shift();
  };
  let [all, frame] = [1, 2];
  let isUnique = false;
  for (const { hash, isValue, count } of entry.words) {
    all = mix(all, hash);
    if (!isValue) frame = mix(frame, hash);
    isUnique ||= count === 1 && !isValue;
  }
  if (!isUnique) for (const key of [all, frame]) file(key, NEIGHBOURS.sameWords);

  const rarest = findRarest(entry.words);
  rarest.forEach((word, at) => {
    if (word.count <= RARE) file(word.hash, NEIGHBOURS.rareWords);
    else for (const other of rarest.slice(at + 1)) file(mix(word.hash, other.hash), NEIGHBOURS.rareWords);
  });
  return met;
}

/** Whether half of the shorter text is shared, which is far cheaper to tell than a full comparison. */
function overlap(a: ComparedText, b: ComparedText): boolean {
  for (const word of a.words) word.seenIn = -a.index - 2;
  let shared = 0;
  for (const word of b.words) if (word.seenIn === -a.index - 2) shared++;
  return 2 * shared >= Math.min(a.words.length, b.words.length);
}

function parseEntry(entry: ComparedText): ParsedStatement {
  entry.statement ??= parseStatement(entry.text);
  return entry.statement;
}

/**
 * `same` and `conflict` pairs within a list, in near-linear time. Each text is compared with a bounded number of
 * likely partners, so a large group of alike texts comes back as a chain. Every exact copy is paired with the first.
 */
export function findAlikePairs(texts: readonly string[]): Pair[] {
  const pairs: Pair[] = [];
  const entries: ComparedText[] = [];
  const firstCopies = new Map<string, number>();
  const dictionary = new Map<string, Word>();
  texts.forEach((text, index) => {
    const first = firstCopies.get(text.trim());
    if (first !== undefined) pairs.push({ ...IDENTICAL, first, second: index });
    else {
      firstCopies.set(text.trim(), index);
      entries.push(readEntry(text, index, dictionary));
    }
  });

  const buckets = new Map<number, ComparedText[]>();
  for (const entry of entries) {
    for (const earlier of fileEntry(entry, buckets)) {
      if (!overlap(earlier, entry)) continue;
      const { verdict, similarity, reason, addsDetail } = compareParsed(parseEntry(earlier), parseEntry(entry));
      if (verdict !== "distinct")
        pairs.push({ verdict, similarity, reason, addsDetail, first: earlier.index, second: entry.index });
    }
  }
  return pairs.sort((a, b) => a.first - b.first || a.second - b.second);
}

/** For each text of a list, the first one that says the same, directly or through others. That may be itself. */
export function firstsOfSame(length: number, pairs: readonly Pair[]): number[] {
  const earlier = Array.from({ length }, (_, at) => at);
  const firstOf = (start: number): number => {
    let at = start;
    while (earlier[at] !== at) at = earlier[at] as number;
    earlier[start] = at;
    return at;
  };
  for (const { first, second } of pairs.filter(({ verdict }) => verdict === "same")) {
    const ends = [firstOf(first), firstOf(second)];
    earlier[Math.max(...ends)] = Math.min(...ends);
  }
  return earlier.map((_, at) => firstOf(at));
}
