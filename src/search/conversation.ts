import type { Multipliers } from "./multipliers.js";
import type { Postings, SearchIndex } from "./search-index.js";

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

/** BM25 favours short texts, which is right for notes and too much for talk. This takes a part of it back. */
const LENGTH_POWER = 0.25;
const LONGEST = 4;
/** The part of a turn's score that comes from its session as a whole. */
const SESSION_SHARE = 0.2;
/** The first turn says what the session is for. */
const OPENING_BOOST = 1.3;

export type TermScores = Pick<Postings, "documents" | "scores">;

/** The turns from which a turn may get a score, itself included. */
export function donorsOf(index: SearchIndex, document: number): number[] {
  return SHARES.flatMap(({ offset }) => index.neighbour(document, -offset) ?? []);
}

/** Gives each turn the best of its own score for a term and its shares of its neighbours'. */
export function spread(index: SearchIndex, { documents, scores, inHeading, lengths }: Postings): TermScores {
  const best = new Float64Array(index.size);
  const reached: number[] = [];
  const offer = (document: number | undefined, score: number): void => {
    if (document === undefined) return;
    if (best[document] === 0) reached.push(document);
    best[document] = Math.max(best[document] as number, score);
  };
  for (let at = 0; at < documents.length; at++) {
    const document = documents[at] as number;
    if (!isTurn(index, document)) {
      offer(document, scores[at] as number);
      continue;
    }
    const score = (scores[at] as number) * Math.min(lengths[at] as number, LONGEST) ** LENGTH_POWER;
    for (const { offset, stated, asked } of SHARES) {
      offer(index.neighbour(document, offset), score * (inHeading[at] ? asked : stated));
    }
  }
  return { documents: reached, scores: reached.map((document) => best[document] as number) };
}

/** How well each session matches a query: for each term, its best turn counts. */
export class SessionScores {
  /** Per turn, the first turn of its session, under which the session's score is kept. */
  readonly #openings: Int32Array;
  readonly #scores: Float64Array;

  constructor(index: SearchIndex) {
    this.#scores = new Float64Array(index.size);
    this.#openings = new Int32Array(index.size).fill(-1);
    for (let document = 0; document < index.size; document++) {
      const before = index.neighbour(document, -1);
      if (isTurn(index, document))
        this.#openings[document] = before === undefined ? document : (this.#openings[before] as number);
    }
  }

  add({ documents, scores }: TermScores, weight: number): void {
    const best = new Map<number, number>();
    for (let at = 0; at < documents.length; at++) {
      const opening = this.#openings[documents[at] as number] as number;
      if (opening >= 0) best.set(opening, Math.max(best.get(opening) ?? 0, scores[at] as number));
    }
    for (const [opening, score] of best) this.#scores[opening] = (this.#scores[opening] as number) + weight * score;
  }

  /** For a document whose own terms add up to `sum`. */
  multipliersOf(document: number, sum: number): Multipliers {
    const opening = this.#openings[document] as number;
    if (opening < 0) return {};
    return {
      session: 1 - SESSION_SHARE + (SESSION_SHARE * (this.#scores[opening] as number)) / sum,
      opening: opening === document ? OPENING_BOOST : 1,
    };
  }
}

function isTurn(index: SearchIndex, document: number): boolean {
  return index.neighbour(document, 0) !== undefined;
}
