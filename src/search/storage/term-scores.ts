import { BM25, FIELD_WEIGHTS, FIELDS, type Postings } from "../search-index.js";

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

const WHOLE = FIELDS.indexOf("whole");

export function splitFields(packed: Uint32Array): Uint32Array[] {
  let end = 0;
  return FIELDS.map(() => {
    const start = end + 1;
    end = start + 2 * (packed[end] ?? 0);
    return packed.subarray(start, end);
  });
}

/** Postings while they are gathered. */
interface Gathered {
  length: number;
  documents: Uint32Array;
  scores: Float64Array;
  inHeading: Uint8Array;
  lengths: Float64Array;
}

/** BM25 for every document that holds a term. On typed arrays, since MiniSearch makes an object for each. */
export function scoreAll(lists: readonly TermList[], { count, averageLengths, isDead }: Population): Postings {
  const totals = FIELDS.map((_, field) => countLiving(lists, field, isDead));
  const matching = totals.reduce((sum, total) => sum + total);
  const most = Math.min(count, matching);
  const found = {
    length: 0,
    documents: new Uint32Array(most),
    scores: new Float64Array(most),
    inHeading: new Uint8Array(most),
    lengths: new Float64Array(most),
  };
  for (const list of lists) {
    const places = new Uint32Array(list.fieldLengths.length / FIELDS.length);
    FIELDS.forEach((name, field) => {
      const weight = FIELD_WEIGHTS[name] * inverseFrequency(totals[field] ?? 0, count);
      addField(found, places, list, field, weight, averageLengths[field] ?? 1, isDead);
    });
  }
  const { length, documents, scores, inHeading, lengths } = found;
  return {
    documents: documents.subarray(0, length),
    scores: scores.subarray(0, length),
    inHeading: inHeading.subarray(0, length),
    lengths: lengths.subarray(0, length),
  };
}

/**
 * `places` holds each of the segment's documents' place in `found`, plus one.
 * This is kept small: a process cannot exit while V8 is still optimising a function.
 */
function addField(
  found: Gathered,
  places: Uint32Array,
  list: TermList,
  field: number,
  weight: number,
  averageLength: number,
  isDead: Uint8Array,
): void {
  const pairs = list.fields[field] as Uint32Array;
  const { start, fieldLengths } = list;
  const { documents, scores, inHeading, lengths } = found;
  const { k, b, d } = BM25;
  const isHeading = field === WHOLE ? 0 : 1;
  const stride = FIELDS.length;
  for (let at = 0; at < pairs.length; at += 2) {
    const local = pairs[at] as number;
    if (isDead[start + local]) continue;
    let place = (places[local] as number) - 1;
    if (place < 0) {
      place = found.length++;
      documents[place] = start + local;
      inHeading[place] = isHeading;
      places[local] = place + 1;
    }
    const frequency = pairs[at + 1] as number;
    const length = (fieldLengths[local * stride + field] as number) / averageLength;
    const norm = k * (1 - b + b * length);
    lengths[place] = length;
    scores[place] = (scores[place] as number) + weight * (d + (frequency * (k + 1)) / (frequency + norm));
  }
}

/** How often each of some documents holds a term in one field. Those without it are left out. */
function frequenciesIn(lists: readonly TermList[], field: number, documents: readonly number[]): Map<number, number> {
  const frequencies = new Map<number, number>();
  for (const { fields, start, fieldLengths } of lists) {
    const pairs = fields[field] as Uint32Array;
    for (let at = 0; pairs.length > 0 && at < documents.length; at++) {
      const local = (documents[at] as number) - start;
      const frequency = local >= 0 && local * FIELDS.length < fieldLengths.length ? frequencyOf(pairs, local) : 0;
      if (frequency > 0) frequencies.set(start + local, frequency);
    }
  }
  return frequencies;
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
  let low = 0;
  let high = pairs.length / 2;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((pairs[2 * middle] as number) < local) low = middle + 1;
    else high = middle;
  }
  return pairs[2 * low] === local ? (pairs[2 * low + 1] as number) : 0;
}

import MiniSearch, { type AsPlainObject } from "minisearch";

function inverseFrequency(matching: number, documentCount: number): number {
  return Math.log(1 + (documentCount - matching + 0.5) / (matching + 0.5));
}

/**
 * Has MiniSearch score each term, in an index that holds only the chosen documents but has the sizes of the whole one.
 * `chosen` has each document's field lengths.
 */
export function scoreExcerpt(
  terms: ReadonlyArray<readonly TermList[]>,
  { count, averageLengths, isDead }: Population,
  chosen: ReadonlyMap<number, number[]>,
): Postings[] {
  const documents = [...chosen.keys()];
  const matches = terms.map((lists) => FIELDS.map((_, field) => frequenciesIn(lists, field, documents)));
  const toStored = (fields: Array<Map<number, number>>): AsPlainObject["index"][number][1] =>
    Object.fromEntries(fields.flatMap((found, field) => (found.size > 0 ? [[field, Object.fromEntries(found)]] : [])));
  const stored: AsPlainObject = {
    documentCount: count,
    nextId: count,
    documentIds: Object.fromEntries(documents.map((document) => [document, document])),
    fieldIds: Object.fromEntries(FIELDS.map((name, field) => [name, field])),
    fieldLength: Object.fromEntries(chosen),
    averageFieldLength: averageLengths,
    storedFields: {},
    index: matches.map((fields, term) => [String(term), toStored(fields)]),
    serializationVersion: 2,
  };
  const engine = MiniSearch.loadJSON(JSON.stringify(stored), { fields: [...FIELDS], tokenize: (text) => [text] });
  return matches.map((fields, term) => {
    // MiniSearch sees only the chosen documents, so each field's boost restores the term's true rarity.
    const boost = { ...FIELD_WEIGHTS };
    FIELDS.forEach((name, field) => {
      const everywhere = countLiving(terms[term] ?? [], field, isDead);
      boost[name] *= inverseFrequency(everywhere, count) / inverseFrequency(fields[field]?.size ?? 0, count);
    });
    const results = fields.some(({ size }) => size > 0) ? engine.search(String(term), { boost, bm25: BM25 }) : [];
    return {
      documents: results.map(({ id }) => id),
      scores: results.map(({ score }) => score),
      inHeading: results.map(({ id }) => Number(fields.findIndex((found) => found.has(id)) !== WHOLE)),
      lengths: results.map(({ id }) => {
        const field = fields.findLastIndex((found) => found.has(id));
        return (chosen.get(id)?.[field] ?? 0) / (averageLengths[field] ?? 1);
      }),
    };
  });
}
