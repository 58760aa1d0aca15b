import MiniSearch, { type AsPlainObject } from "minisearch";
import { BM25, FIELD_WEIGHTS, FIELDS, type Postings } from "../search-index.js";

/** What MiniSearch needs to know to score a few documents as it would in the whole index. */
export interface Excerpt {
  documentCount: number;
  averageLengths: number[];
  /** The chosen documents, each with its field lengths. */
  chosen: ReadonlyArray<[document: number, lengths: number[]]>;
}

/** One term in one field: how many documents of the whole index hold it, and how often the chosen ones do. */
export interface FieldMatches {
  total: number;
  frequencies: Map<number, number>;
}

export function inverseFrequency(matching: number, documentCount: number): number {
  return Math.log(1 + (documentCount - matching + 0.5) / (matching + 0.5));
}

/** Has MiniSearch score one term, in an index that holds only the chosen documents. */
export function scoreExcerpt(excerpt: Excerpt, matches: readonly FieldMatches[]): Postings {
  if (matches.every(({ frequencies }) => frequencies.size === 0))
    return { documents: [], scores: [], inHeading: [], lengths: [] };
  const { documentCount, averageLengths, chosen } = excerpt;
  const fieldLength = Object.fromEntries(chosen);
  const postings = matches.map(({ frequencies }, field) => [field, Object.fromEntries(frequencies)]);
  const stored: AsPlainObject = {
    documentCount,
    nextId: documentCount,
    documentIds: Object.fromEntries(chosen.map(([document]) => [document, document])),
    fieldIds: Object.fromEntries(FIELDS.map((name, field) => [name, field])),
    fieldLength,
    averageFieldLength: averageLengths,
    storedFields: {},
    index: [["term", Object.fromEntries(postings)]],
    serializationVersion: 2,
  };
  // MiniSearch sees only the chosen documents, so each field's boost restores the term's true rarity.
  const boost = { ...FIELD_WEIGHTS };
  matches.forEach(({ total, frequencies }, field) => {
    boost[FIELDS[field] ?? "whole"] *=
      inverseFrequency(total, documentCount) / inverseFrequency(frequencies.size, documentCount);
  });
  const engine = MiniSearch.loadJSON(JSON.stringify(stored), { fields: [...FIELDS], tokenize: (text) => [text] });
  const results = engine.search("term", { boost, bm25: BM25 });
  return {
    documents: results.map(({ id }) => id),
    scores: results.map(({ score }) => score),
    inHeading: results.map(({ match }) => Number(match.term?.some((field) => field !== "whole"))),
    lengths: results.map(({ id }) => {
      const field = matches.findLastIndex(({ frequencies }) => frequencies.has(id));
      return (fieldLength[id]?.[field] ?? 0) / (averageLengths[field] ?? 1);
    }),
  };
}
