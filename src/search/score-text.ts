import type { Query } from "./query.js";
import type { Postings, SearchIndex } from "./search-index.js";

/** A word of more turns than this says nothing about the turns around them, and spreading it is slow. */
const MOST_SPREAD = 5000;

/** Factors of a score, by the name that `--explain` shows. */
export type Multipliers = Record<string, number>;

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
  const withDonors = new Set(chosen.flatMap((document) => [document, ...donorsOf(index, document)]));
  const postings = index.scoreChosen([...withDonors], [...query.terms.keys()]);
  const parts = new Map(chosen.map((document) => [document, [] as Array<{ term: string; score: number }>]));
  for (const [place, [term, weight]] of [...query.terms].entries()) {
    const { documents, scores } = inContext(index, term, postings[place] as Postings);
    for (let at = 0; at < documents.length; at++) {
      parts.get(documents[at] as number)?.push({ term, score: weight * (scores[at] as number) });
    }
  }
  return parts;
}

function inContext(index: SearchIndex, term: string, postings: Postings): TermScores {
  return index.hasTurns && index.postings(term).documents.length <= MOST_SPREAD ? spread(index, postings) : postings;
}

/**
 * The share of a term's score that goes to the turn at each offset, for a term that is stated or asked about.
 * An answer seldom repeats its question, and a speaker often carries on two turns later.
 */
const SHARES = [
  { offset: 0, stated: 1, asked: 0.5 },
  { offset: 1, stated: 0.35, asked: 1.1 },
  { offset: 2, stated: 0.5, asked: 0.3 },
  { offset: -1, stated: 0.4, asked: 0.3 },
];

const LONGEST = 4;
/** The part of a turn's score that comes from its session as a whole. */
const SESSION_SHARE = 0.2;
/** The first turn says what the session is for. */
const OPENING_BOOST = 1.3;

type TermScores = Pick<Postings, "documents" | "scores">;

/** The turns from which a turn may get a score, itself included. */
function donorsOf(index: SearchIndex, document: number): number[] {
  return SHARES.flatMap(({ offset }) => index.neighbour(document, -offset) ?? []);
}

/** Per document: its place among those that `spread` has reached, plus one. All zero between calls. */
let places = new Uint32Array(0);

/** Gives each turn the best of its own score for a term and its shares of its neighbours'. */
function spread(index: SearchIndex, { documents, scores, inHeading, lengths }: Postings): TermScores {
  const { sessions } = index;
  const most = Math.min(index.size, documents.length * SHARES.length);
  const reached = { documents: new Uint32Array(most), scores: new Float64Array(most) };
  if (places.length < index.size) places = new Uint32Array(index.size);
  let length = 0;
  for (const { offset, stated, asked } of SHARES) {
    for (let at = 0; at < documents.length; at++) {
      const donor = documents[at] as number;
      const document = donor + offset;
      let score = scores[at] as number;
      if (sessions[donor] === 0 ? offset !== 0 : document < 0 || sessions[document] !== sessions[donor]) continue;
      // BM25 favours short texts, which is right for notes and too much for talk. The fourth root takes a part of it back.
      if (sessions[donor] !== 0)
        score *= (inHeading[at] ? asked : stated) * Math.sqrt(Math.sqrt(Math.min(lengths[at] as number, LONGEST)));
      if (places[document] === 0) {
        reached.documents[length] = document;
        places[document] = ++length;
      }
      const place = (places[document] as number) - 1;
      if (score > (reached.scores[place] as number)) reached.scores[place] = score;
    }
  }
  for (let at = 0; at < length; at++) places[reached.documents[at] as number] = 0;
  return { documents: reached.documents.subarray(0, length), scores: reached.scores };
}

/** How well each session matches a query: for each term, its best turn counts. */
class SessionScores {
  readonly #sessions: ArrayLike<number>;
  readonly #scores: Float64Array;
  readonly #best: Float64Array;

  constructor(index: SearchIndex) {
    this.#sessions = index.sessions;
    this.#scores = new Float64Array(index.size + 1);
    this.#best = new Float64Array(index.size + 1);
  }

  add({ documents, scores }: TermScores, weight: number): void {
    const touched: number[] = [];
    for (let at = 0; at < documents.length; at++) {
      const session = this.#sessions[documents[at] as number] as number;
      if (this.#best[session] === 0) touched.push(session);
      this.#best[session] = Math.max(this.#best[session] as number, scores[at] as number);
    }
    for (const session of touched) {
      this.#scores[session] = (this.#scores[session] as number) + weight * (this.#best[session] as number);
      this.#best[session] = 0;
    }
  }

  /** For a document whose own terms add up to `sum`. */
  weightOf(document: number, sum: number): number {
    const session = this.#sessions[document] as number;
    if (session === 0) return 1;
    return (
      (1 - SESSION_SHARE + (SESSION_SHARE * (this.#scores[session] as number)) / sum) * this.#openingBoost(document)
    );
  }

  multipliersOf(document: number, sum: number): Multipliers {
    const opening = this.#openingBoost(document);
    return { session: this.weightOf(document, sum) / opening, opening };
  }

  #openingBoost(document: number): number {
    return this.#sessions[document] === document + 1 ? OPENING_BOOST : 1;
  }
}
