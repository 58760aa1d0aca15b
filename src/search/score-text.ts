import type { Query } from "./query.js";
import type { Postings, SearchIndex } from "./search-index.js";

/** Matching more of the query counts, but gently: a full multiplier favours long documents over apt ones. */
const COORDINATION_POWER = 0.25;

/** The share of a turn's score that passes to the turn at each offset: an answer seldom repeats its question. */
const NEIGHBOUR_SHARES = [
  { offset: 1, share: 0.7 },
  { offset: 2, share: 0.6 },
  { offset: -1, share: 0.6 },
];

/** How well each document's words match the query, by document number; 0 is no match. */
export function scoreText(index: SearchIndex, query: Query): Float64Array {
  const sums = new Float64Array(index.size);
  const matched = new Float64Array(index.size);
  const best = new Float64Array(index.size);
  for (const [term, weight] of query.terms) {
    for (const document of spreadTerm(index, index.postings(term), best)) {
      sums[document] = (sums[document] ?? 0) + weight * (best[document] ?? 0);
      matched[document] = (matched[document] ?? 0) + weight;
      best[document] = 0;
    }
  }
  return sums.map((sum, document) => sum && sum * Math.max(1, matched[document] ?? 0) ** COORDINATION_POWER);
}

/** Fills `best` with each document's own score for a term or its share of a neighbour's, and lists whom it reached. */
function spreadTerm(index: SearchIndex, { documents, scores }: Postings, best: Float64Array): number[] {
  const reached: number[] = [];
  const offer = (document: number | undefined, score: number): void => {
    if (document === undefined) return;
    if (best[document] === 0) reached.push(document);
    best[document] = Math.max(best[document] ?? 0, score);
  };
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] ?? 0;
    const score = scores[at] ?? 0;
    offer(document, score);
    for (const { offset, share } of NEIGHBOUR_SHARES) offer(index.neighbour(document, offset), score * share);
  }
  return reached;
}
