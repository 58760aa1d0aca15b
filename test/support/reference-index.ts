import MiniSearch from "minisearch";
import { BM25, FIELD_WEIGHTS, FIELDS } from "../../src/search/search-index.js";
import { tokenize } from "../../src/text/tokenize.js";

/** A whole MiniSearch index in memory: what the stored index must equal. A session's turns are adjacent and in order. */
export function buildIndex(documents) {
  const engine = new MiniSearch({
    fields: [...FIELDS],
    tokenize: (text) => tokenize(text),
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], boost: FIELD_WEIGHTS, bm25: BM25 },
  });
  for (const [id, { text }] of documents.entries()) engine.add({ id, ...text });
  const terms = [...new Set(documents.flatMap(({ text }) => tokenize(Object.values(text).join("\n"))))].sort();
  function postings(term) {
    const results = engine.search(term);
    return {
      documents: results.map(({ id }) => id),
      scores: results.map(({ score }) => score),
      inHeading: results.map(({ match }) => Number(match[term].some((field) => field !== "body"))),
    };
  }
  return {
    size: documents.length,
    count: documents.length,
    hasTurns: true,
    postings,
    scorer: () => postings,
    termsStartingWith: (prefix) => terms.filter((term) => term.startsWith(prefix)),
    facts: (document) => documents[document].facts,
    text: (document) => documents[document].text,
    neighbour: (document, offset) =>
      documents[document + offset]?.facts.path === documents[document].facts.path ? document + offset : undefined,
    documentsIn: (layers) =>
      [...documents.keys()].filter((document) => layers.includes(documents[document].facts.layer)),
  };
}
