import MiniSearch from "minisearch";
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

/** A MiniSearch index of the chosen documents alone, which takes one term's postings at a time. */
export class ExcerptEngine extends MiniSearch {
  constructor({ documentCount, averageLengths, chosen }: Excerpt) {
    super({ fields: [...FIELDS], tokenize: (text) => [text] });
    this._documentCount = documentCount;
    this._avgFieldLength = averageLengths;
    this._fieldLength = new Map(chosen);
    this._documentIds = new Map(chosen.map(([document]) => [document, document]));
  }

  scoreTerm(matches: readonly FieldMatches[]): Postings {
    if (matches.every(({ frequencies }) => frequencies.size === 0))
      return { documents: [], scores: [], inHeading: [], lengths: [] };
    this._index.set("term", new Map(matches.map(({ frequencies }, field) => [field, frequencies])));
    // MiniSearch sees only the chosen documents, so each field's boost restores the term's true rarity.
    const boost = { ...FIELD_WEIGHTS };
    matches.forEach(({ total, frequencies }, field) => {
      const count = this._documentCount;
      boost[FIELDS[field] ?? "whole"] *= inverseFrequency(total, count) / inverseFrequency(frequencies.size, count);
    });
    const results = this.search("term", { boost, bm25: BM25 });
    return {
      documents: results.map(({ id }) => id),
      scores: results.map(({ score }) => score),
      inHeading: results.map(({ match }) => Number(match.term?.some((field) => field !== "whole"))),
      lengths: results.map(({ id }) => {
        const field = matches.findLastIndex(({ frequencies }) => frequencies.has(id));
        return (this._fieldLength.get(id)?.[field] ?? 0) / (this._avgFieldLength[field] ?? 1);
      }),
    };
  }
}
