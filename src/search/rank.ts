import { rankOf } from "../store/origins.js";
import type { Settings } from "../store/settings/definitions.js";
import { utcDay } from "../text/dates.js";
import { byCodeUnit } from "../text/lines.js";
import { highestMatchWeight, type Multipliers, multiply, weighMatch, weighMemory } from "./multipliers.js";
import { holdsPhrases } from "./phrases.js";
import type { Query } from "./query.js";
import { scoreChosen, scoreText } from "./score-text.js";
import type { Facts, SearchIndex } from "./search-index.js";

/** Age, importance and phrases reorder the best matches alone, so that a search reads few documents. */
const CONTENDERS = 25;
/** Speaker, date and brevity reorder this many matches at the least: all of a small corpus, and the top of a large one. */
const MOST_WEIGHED = 500;
const SAMPLE_SIZE = 4096;
const PHRASE_BOOST = 1.3;

/** Scores are rounded, so that the order in which floats were added up never decides a tie. */
const SCORE_DIGITS = 6;

/** A score by words is the sum of the terms' scores, times every multiplier. */
export interface Explanation {
  /** Stemmed and folded, as the index holds them. Highest first. */
  terms: Array<{ term: string; score: number }>;
  /** Those that are 1 are left out. */
  multipliers: Multipliers;
  /** With semantic search, the score is `words` plus `meaning`. `similarity` is the cosine. */
  semantic?: { words: number; meaning: number; similarity: number };
}

interface Scored {
  document: number;
  facts: Facts;
  score: number;
}

export interface Ranked extends Scored {
  /** The score before age, importance and the like. */
  match: number;
  /** With semantic search: from 0 for an unrelated text to 1 for the one nearest in meaning. */
  nearness?: number;
  explain(): Explanation;
}

export interface Selection {
  accepts(facts: Facts, document: number): boolean;
  /** A cheaper test that comes first, so that the facts of what fails it are never read. */
  isCandidate?(document: number): boolean;
  limit: number;
  /** For the half-lives. Without it they are the defaults. */
  settings?: Settings;
}

/** The best documents for a query. Equal scores go newest first, then by path and id. */
export function rank(index: SearchIndex, query: Query, selection: Selection): Ranked[] {
  const { scores, multipliersOf } = scoreText(index, query);
  const today = utcDay();
  const contenders = pickBest(index, query, scores, { ...selection, limit: Math.max(selection.limit, CONTENDERS) });
  const chosen = contenders
    .map(({ document, facts, score }) => {
      const merits = weighMemory(facts, today, selection.settings);
      if (query.phrases.length > 0 && holdsPhrases(index.text(document), query.phrases)) merits.phrase = PHRASE_BOOST;
      return { document, facts, merits, match: score, score: round(score * multiply(merits)) };
    })
    .sort(compareRanked)
    .slice(0, selection.limit);

  const termScores = scoreChosen(
    index,
    query,
    chosen.map(({ document }) => document),
  );
  return chosen
    .map(({ document, facts, merits, match }): Ranked => {
      const terms = termScores.get(document) ?? [];
      const multipliers = { ...multipliersOf(document), ...weighMatch(facts, query), ...merits };
      const score = round(terms.reduce((sum, term) => sum + term.score, 0) * multiply(multipliers));
      return { document, facts, score, match, explain: () => tidy({ terms, multipliers }) };
    })
    .sort(compareRanked);
}

/** The first pass, over every matching document. It reads the facts of as few as it can. */
function pickBest(index: SearchIndex, query: Query, textScores: Float64Array, selection: Selection): Scored[] {
  const { accepts, isCandidate, limit } = selection;
  if (isCandidate)
    for (let document = 0; document < index.size; document++) if (!isCandidate(document)) textScores[document] = 0;
  const highestWeight = highestMatchWeight(query, index.hasTurns);
  let ranked: Scored[] = [];
  let scoreToBeat = 0;
  let toWeigh = Math.max(MOST_WEIGHED, 2 * limit) * (query.periods.length > 0 ? 10 : 1);
  let lastScore = 0;
  for (const document of bestFirst(textScores)) {
    const textScore = textScores[document] ?? 0;
    if (round(textScore * highestWeight) < scoreToBeat) break;
    // Never stop within a tie, or the numbering of documents would decide it.
    if (toWeigh <= 0 && round(textScore) < lastScore) break;
    const facts = index.facts(document);
    if (!accepts(facts, document)) continue;
    toWeigh -= 1;
    lastScore = round(textScore);
    ranked.push({ document, facts, score: round(textScore * multiply(weighMatch(facts, query))) });
    if (ranked.length !== limit && ranked.length < 2 * limit) continue;
    ranked = ranked.sort(compareRanked).slice(0, limit);
    scoreToBeat = ranked.at(-1)?.score ?? 0;
  }
  return ranked.sort(compareRanked).slice(0, limit);
}

/** The documents with a score, highest first. They are sorted band by band, since few are ever asked for. */
function* bestFirst(scores: Float64Array): Generator<number> {
  // Any floors give the same order, so a sample is enough to choose them.
  const stride = Math.ceil(scores.length / SAMPLE_SIZE);
  const sample = new Float64Array(scores.length / stride || 0).map((_, at) => scores[at * stride] as number).sort();
  let ceiling = Number.POSITIVE_INFINITY;
  for (let size = Math.max(64, 24 * stride); ceiling > 0; size *= 8) {
    const floor = sample[sample.length - Math.ceil(size / stride)] ?? 0;
    yield* bandOf(scores, floor, ceiling);
    ceiling = floor;
  }
}

function bandOf(scores: Float64Array, floor: number, ceiling: number): number[] {
  const band: number[] = [];
  for (let document = 0; document < scores.length; document++) {
    const score = scores[document] as number;
    if (score > floor && score <= ceiling) band.push(document);
  }
  return band.sort((first, second) => (scores[second] as number) - (scores[first] as number));
}

export function tidy({ terms, multipliers }: Explanation): Explanation {
  const rounded = Object.entries(multipliers).map(([name, value]) => [name, round(value)] as const);
  return {
    terms: terms.map(({ term, score }) => ({ term, score: round(score) })).sort((a, b) => b.score - a.score),
    multipliers: Object.fromEntries(rounded.filter(([, value]) => value !== 1)),
  };
}

export function round(score: number): number {
  return Number(score.toPrecision(SCORE_DIGITS));
}

export function compareRanked(a: Scored, b: Scored): number {
  return (
    b.score - a.score ||
    rankOf(a.facts.origin) - rankOf(b.facts.origin) ||
    byCodeUnit(b.facts.date ?? "", a.facts.date ?? "") ||
    byCodeUnit(a.facts.path, b.facts.path) ||
    byCodeUnit(a.facts.id, b.facts.id)
  );
}
