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
  return combine(index, query, (term) => index.postings(term));
}

/** The same for a few documents, from MiniSearch's own scores. */
export function scoreChosen(index: SearchIndex, query: Query, chosen: readonly number[]): Float64Array {
  const donors = chosen.flatMap((document) =>
    NEIGHBOUR_SHARES.flatMap(({ offset }) => index.neighbour(document, -offset) ?? []),
  );
  return combine(index, query, index.scorer([...new Set([...chosen, ...donors])]));
}

function combine(index: SearchIndex, query: Query, postingsOf: (term: string) => Postings): Float64Array {
  const sums = new Float64Array(index.size);
  const matched = new Float64Array(index.size);
  const reached: number[] = [];
  for (const [term, weight] of query.terms) {
    const { documents, scores } = index.hasTurns ? spread(index, postingsOf(term)) : postingsOf(term);
    for (let at = 0; at < documents.length; at++) {
      const document = documents[at] as number;
      if (matched[document] === 0) reached.push(document);
      sums[document] = (sums[document] as number) + weight * (scores[at] as number);
      matched[document] = (matched[document] as number) + weight;
    }
  }
  for (const document of reached) {
    if ((matched[document] as number) > 1)
      sums[document] = (sums[document] as number) * (matched[document] as number) ** COORDINATION_POWER;
  }
  return sums;
}

/** Gives each turn the better of its own score for a term and its share of a neighbour's. */
function spread(index: SearchIndex, { documents, scores }: Postings): Pick<Postings, "documents" | "scores"> {
  const best = new Float64Array(index.size);
  const reached: number[] = [];
  const offer = (document: number | undefined, score: number): void => {
    if (document === undefined) return;
    if (best[document] === 0) reached.push(document);
    best[document] = Math.max(best[document] as number, score);
  };
  for (let at = 0; at < documents.length; at++) {
    const [document, score] = [documents[at] as number, scores[at] as number];
    offer(document, score);
    for (const { offset, share } of NEIGHBOUR_SHARES) offer(index.neighbour(document, offset), score * share);
  }
  return { documents: reached, scores: reached.map((document) => best[document] as number) };
}
