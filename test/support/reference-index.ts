import MiniSearch from "minisearch";
import { BM25, FIELD_WEIGHTS, FIELDS } from "../../src/search/search-index.js";
import { tokenize } from "../../src/search/tokenize.js";

/** A whole MiniSearch index in memory: what the stored index must equal. A session's turns are adjacent and in order. */
export function buildIndex(documents) {
  const engine = new MiniSearch({
    fields: [...FIELDS],
    tokenize: (text) => tokenize(text),
    processTerm: (term) => term,
    searchOptions: { tokenize: (term) => [term], boost: FIELD_WEIGHTS, bm25: BM25 },
  });
  for (const [id, { text }] of documents.entries()) engine.add({ id, ...text });
  const terms = [
    ...new Set(documents.flatMap(({ text }) => tokenize(FIELDS.map((field) => text[field]).join("\n")))),
  ].sort();
  const lengths = documents.map(({ text }) => new Set(tokenize(text.whole)).size);
  const averageLength = lengths.reduce((sum, length) => sum + length, 0) / documents.length;
  const isTurn = (document) => documents[document].facts.layer === "evidence";
  function postings(term) {
    const results = engine.search(term);
    return {
      documents: results.map(({ id }) => id),
      scores: results.map(({ score }) => score),
      inHeading: results.map(({ match }) => Number(match[term].some((field) => field !== "whole"))),
      lengths: results.map(({ id }) => lengths[id] / averageLength),
    };
  }
  return {
    size: documents.length,
    count: documents.length,
    hasTurns: [...documents.keys()].some(isTurn),
    sessions: documents.map(({ facts }) =>
      facts.layer === "evidence" ? documents.findIndex((other) => other.facts.path === facts.path) + 1 : 0,
    ),
    postings,
    scoreChosen: (_, asked) => asked.map(postings),
    termsStartingWith: (prefix) => terms.filter((term) => term.startsWith(prefix)),
    facts: (document) => documents[document].facts,
    text: (document) => documents[document].text,
    neighbour: (document, offset) =>
      isTurn(document) && documents[document + offset]?.facts.path === documents[document].facts.path
        ? document + offset
        : undefined,
    documentsIn: (layers) =>
      [...documents.keys()].filter((document) => layers.includes(documents[document].facts.layer)),
  };
}
