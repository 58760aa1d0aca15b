import MiniSearch from "minisearch";
import { BM25, FIELD_WEIGHTS, FIELDS, type Postings } from "../search-index.js";

/** What MiniSearch needs to know to score a few documents as it would in the whole index. */
export interface Excerpt {
  documentCount: number;
  averageLengths: number[];
  /** The field lengths of each chosen document. */
  lengths: ReadonlyMap<number, number[]>;
}

/** One term in one field: how many documents of the whole index hold it, and how often the chosen ones do. */
export interface FieldMatches {
  total: number;
  frequencies: Record<number, number>;
}

export function inverseFrequency(matching: number, documentCount: number): number {
  return Math.log(1 + (documentCount - matching + 0.5) / (matching + 0.5));
}

/** Scores a term for the chosen documents with MiniSearch. */
export function scoreExcerpt(
  { documentCount, averageLengths, lengths }: Excerpt,
  matches: readonly FieldMatches[],
): Postings {
  const held = [...new Set(matches.flatMap(({ frequencies }) => Object.keys(frequencies)))].map(Number);
  if (held.length === 0) return { documents: [], scores: [], inHeading: [] };
  const engine = MiniSearch.loadJS(
    {
      serializationVersion: 2,
      documentCount,
      nextId: documentCount,
      dirtCount: 0,
      documentIds: Object.fromEntries(held.map((document) => [document, document])),
      fieldIds: Object.fromEntries(FIELDS.map((name, field) => [name, field])),
      fieldLength: Object.fromEntries(held.map((document) => [document, lengths.get(document) ?? []])),
      averageFieldLength: averageLengths,
      storedFields: {},
      index: [["term", Object.fromEntries(matches.map(({ frequencies }, field) => [field, frequencies]))]],
    },
    { fields: [...FIELDS], tokenize: (text) => [text] },
  );
  // MiniSearch sees only the chosen documents, so each field's boost restores the term's true rarity.
  const boost = Object.fromEntries(
    FIELDS.map((name, field) => {
      const { total = 0, frequencies = {} } = matches[field] ?? {};
      const seen = inverseFrequency(Object.keys(frequencies).length, documentCount);
      return [name, (FIELD_WEIGHTS[name] * inverseFrequency(total, documentCount)) / seen];
    }),
  );
  const results = engine.search("term", { boost, bm25: BM25 });
  return {
    documents: results.map(({ id }) => id),
    scores: results.map(({ score }) => score),
    inHeading: results.map(({ match }) => Number(match.term?.some((field) => field !== "body"))),
  };
}
