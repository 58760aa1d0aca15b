import MiniSearch, { type Options } from "minisearch";
import { tokenize } from "../text/tokenize.js";
import {
  type DocumentText,
  FIELDS,
  type Field,
  type Postings,
  type SearchDocument,
  type SearchIndex,
} from "./search-index.js";

const FIELD_WEIGHTS: Record<Field, number> = { title: 2, summary: 0.7, keywords: 0.7, body: 1 };
/** Repeats soon stop counting, and a long document gets no floor under its score (`d`). */
const BM25 = { k: 0.8, b: 0.9, d: 0 };

type Row = DocumentText & { id: number };

const OPTIONS: Options<Row> = {
  fields: [...FIELDS],
  tokenize: (text) => tokenize(text),
  processTerm: (term) => term,
  // A look-up is for one finished term, which must not be split or stemmed again.
  searchOptions: { tokenize: (term) => [term], boost: FIELD_WEIGHTS, bm25: BM25 },
};

/**
 * Indexes documents with MiniSearch. The turns of a session must be adjacent and in order. Given `onlyTerms`, it keeps
 * postings for those alone, which is much faster and leaves their scores as they are.
 */
export function buildIndex(documents: readonly SearchDocument[], onlyTerms?: ReadonlySet<string>): SearchIndex {
  const engine = new MiniSearch<Row>({
    ...OPTIONS,
    processTerm: (term) => (onlyTerms?.has(term) === false ? null : term),
  });
  for (const [id, { text }] of documents.entries()) engine.add({ id, ...text });

  const documentAt = (document: number): SearchDocument => {
    const found = documents[document];
    if (found === undefined) throw new RangeError(`The index has no document ${document}`);
    return found;
  };
  return {
    size: documents.length,
    postings: (term) => readPostings(engine, term),
    facts: (document) => documentAt(document).facts,
    neighbour: (document, offset) =>
      documents[document + offset]?.facts.path === documentAt(document).facts.path ? document + offset : undefined,
    text: async (document) => documentAt(document).text,
  };
}

function readPostings(engine: MiniSearch<Row>, term: string): Postings {
  const results = engine.search(term);
  return {
    documents: results.map(({ id }) => id),
    scores: results.map(({ score }) => score),
    inHeading: results.map(({ match }) =>
      Number(
        Object.values(match)
          .flat()
          .some((field) => field !== "body"),
      ),
    ),
  };
}
