import { donorsOf, SessionScores, spread, type TermScores } from "./conversation.js";
import type { Multipliers } from "./multipliers.js";
import type { Query } from "./query.js";
import type { Postings, SearchIndex } from "./search-index.js";

/** A word of more turns than this says nothing about the turns around them, and spreading it is slow. */
const MOST_SPREAD = 5000;

interface TextScores {
  /** By document number; 0 is no match. */
  scores: Float64Array;
  /** What the sum of a document's term scores was multiplied by. */
  multipliersOf(document: number): Multipliers;
}

/** How well each document's words match the query. */
export function scoreText(index: SearchIndex, query: Query): TextScores {
  const sums = new Float64Array(index.size);
  const matched = new Float64Array(index.size);
  const sessions = index.hasTurns ? new SessionScores(index) : undefined;
  for (const [term, weight] of query.terms) {
    const termScores = inContext(index, term, index.postings(term));
    sessions?.add(termScores, weight);
    addTerm(sums, matched, termScores, weight);
  }

  // Matching more of the query counts, but only by its fourth root: a full multiplier favours long documents.
  const coverage = (document: number): number => Math.sqrt(Math.sqrt(Math.max(1, matched[document] as number)));
  const scores = new Float64Array(index.size);
  for (let document = 0; document < sums.length; document++) {
    const sum = sums[document] as number;
    if (sum === 0) continue;
    scores[document] = sum * coverage(document) * (sessions ? sessions.weightOf(document, sum) : 1);
  }
  return {
    scores,
    multipliersOf: (document) => ({
      coverage: coverage(document),
      ...sessions?.multipliersOf(document, sums[document] as number),
    }),
  };
}

// A function of its own, so that V8 optimises this loop early.
function addTerm(sums: Float64Array, matched: Float64Array, { documents, scores }: TermScores, weight: number): void {
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] as number;
    sums[document] = (sums[document] as number) + weight * (scores[at] as number);
    matched[document] = (matched[document] as number) + weight;
  }
}

/** Each term's score in a few documents, from MiniSearch itself. */
export function scoreChosen(
  index: SearchIndex,
  query: Query,
  chosen: readonly number[],
): Map<number, Array<{ term: string; score: number }>> {
  const postingsOf = index.scorer([...new Set(chosen.flatMap((document) => [document, ...donorsOf(index, document)]))]);
  const parts = new Map(chosen.map((document) => [document, [] as Array<{ term: string; score: number }>]));
  for (const [term, weight] of query.terms) {
    const { documents, scores } = inContext(index, term, postingsOf(term));
    for (let at = 0; at < documents.length; at++) {
      parts.get(documents[at] as number)?.push({ term, score: weight * (scores[at] as number) });
    }
  }
  return parts;
}

function inContext(index: SearchIndex, term: string, postings: Postings): TermScores {
  return index.hasTurns && index.postings(term).documents.length <= MOST_SPREAD ? spread(index, postings) : postings;
}
