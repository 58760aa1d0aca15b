import { BM25, FIELD_WEIGHTS, FIELDS, type Postings } from "../search-index.js";
import { type FieldMatches, inverseFrequency } from "./final-scores.js";

/** One term's postings in one segment. */
export interface TermList {
  /** Per field: document, frequency, document, frequency and so on, in order of document. */
  fields: Uint32Array[];
  fieldLengths: Uint32Array;
  /** The number of the segment's first document in the whole index. */
  start: number;
  hasDead: boolean;
}

/** The living documents of the whole index. */
export interface Population {
  count: number;
  averageLengths: number[];
  isDead: Uint8Array;
}

const BODY = FIELDS.indexOf("body");

export function splitFields(packed: Uint32Array): Uint32Array[] {
  let end = 0;
  return FIELDS.map(() => {
    const start = end + 1;
    end = start + 2 * (packed[end] ?? 0);
    return packed.subarray(start, end);
  });
}

/** BM25 for every document that holds a term. On typed arrays, since MiniSearch needs 2 µs and an object for each. */
export function scoreAll(lists: readonly TermList[], population: Population): Postings {
  const { count, averageLengths, isDead } = population;
  const totals = FIELDS.map((_, field) => countLiving(lists, field, isDead));
  const most = Math.min(
    count,
    totals.reduce((sum, total) => sum + total),
  );
  const [documents, scores, inHeading] = [new Uint32Array(most), new Float64Array(most), new Uint8Array(most)];
  const { k, b, d } = BM25;
  let found = 0;

  for (const { fields, fieldLengths, start } of lists) {
    // Per document of the segment: its place in the result, plus one.
    const places = new Uint32Array(fieldLengths.length / FIELDS.length);
    for (let field = 0; field < FIELDS.length; field++) {
      const pairs = fields[field] as Uint32Array;
      const weight = FIELD_WEIGHTS[FIELDS[field] ?? "body"] * inverseFrequency(totals[field] ?? 0, count);
      const perLength = (k * b) / (averageLengths[field] as number);
      for (let at = 0; at < pairs.length; at += 2) {
        const local = pairs[at] as number;
        if (isDead[start + local]) continue;
        if (places[local] === 0) {
          documents[found] = start + local;
          inHeading[found] = field === BODY ? 0 : 1;
          places[local] = ++found;
        }
        const frequency = pairs[at + 1] as number;
        const norm = k * (1 - b) + perLength * (fieldLengths[local * FIELDS.length + field] as number);
        const place = (places[local] as number) - 1;
        scores[place] = (scores[place] as number) + weight * (d + (frequency * (k + 1)) / (frequency + norm));
      }
    }
  }
  return {
    documents: documents.subarray(0, found),
    scores: scores.subarray(0, found),
    inHeading: inHeading.subarray(0, found),
  };
}

/** A term's matches in each field, with frequencies for the chosen documents alone. */
export function matchesOf(
  lists: readonly TermList[],
  { isDead }: Population,
  chosen: readonly number[],
): FieldMatches[] {
  return FIELDS.map((_, field) => {
    const frequencies: Record<number, number> = {};
    for (const { fields, start, fieldLengths } of lists) {
      for (const document of chosen) {
        if (document < start || (document - start) * FIELDS.length >= fieldLengths.length) continue;
        const frequency = frequencyOf(fields[field] as Uint32Array, document - start);
        if (frequency > 0) frequencies[document] = frequency;
      }
    }
    return { total: countLiving(lists, field, isDead), frequencies };
  });
}

function countLiving(lists: readonly TermList[], field: number, isDead: Uint8Array): number {
  let living = 0;
  for (const { fields, start, hasDead } of lists) {
    const pairs = fields[field] as Uint32Array;
    living += pairs.length / 2;
    if (hasDead) for (let at = 0; at < pairs.length; at += 2) living -= isDead[start + (pairs[at] as number)] as number;
  }
  return living;
}

function frequencyOf(pairs: Uint32Array, local: number): number {
  let [low, high] = [0, pairs.length / 2];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((pairs[2 * middle] as number) < local) low = middle + 1;
    else high = middle;
  }
  return pairs[2 * low] === local ? (pairs[2 * low + 1] as number) : 0;
}
