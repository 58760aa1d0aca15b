import { byCodeUnit } from "../text/lines.js";
import { tokenize } from "../text/tokenize.js";
import type { Query } from "./query.js";
import { scoreChosen, scoreText } from "./score-text.js";
import type { Facts, SearchIndex } from "./search-index.js";

const SPEAKER_BOOST = 1.8;
const PERIOD_BOOST = 4;

/** Here a date is when something happened. A durable memory's date is only when it was last reviewed. */
const DATED_LAYERS = new Set(["evidence", "sessions", "rollout_summaries"]);

/** Scores are rounded, so that the order in which floats were added up never decides a tie. */
const SCORE_DIGITS = 6;

export interface Ranked {
  document: number;
  facts: Facts;
  score: number;
}

export interface Selection {
  accepts(facts: Facts): boolean;
  /** A cheaper test that comes first, so that the facts of what fails it are never read. */
  isCandidate?(document: number): boolean;
  limit: number;
}

/** The best documents for a query. Equal scores go newest first, then by path and id. */
export function rank(index: SearchIndex, query: Query, selection: Selection): Ranked[] {
  const chosen = pickBest(index, query, selection);
  const textScores = scoreChosen(
    index,
    query,
    chosen.map(({ document }) => document),
  );
  return chosen
    .map((hit) => ({ ...hit, score: round((textScores[hit.document] ?? 0) * boost(hit.facts, query)) }))
    .sort(compareRanked);
}

/** The first pass, over every matching document. It reads the facts of as few as it can. */
function pickBest(index: SearchIndex, query: Query, { accepts, isCandidate, limit }: Selection): Ranked[] {
  const textScores = scoreText(index, query);
  if (isCandidate)
    for (let document = 0; document < index.size; document++) if (!isCandidate(document)) textScores[document] = 0;
  const highestBoost = (index.hasTurns ? SPEAKER_BOOST : 1) * (query.periods.length > 0 ? PERIOD_BOOST : 1);
  let ranked: Ranked[] = [];
  let scoreToBeat = 0;
  for (const document of bestFirst(textScores)) {
    const textScore = textScores[document] ?? 0;
    if (round(textScore * highestBoost) < scoreToBeat) break;
    const facts = index.facts(document);
    if (!accepts(facts)) continue;
    ranked.push({ document, facts, score: round(textScore * boost(facts, query)) });
    if (ranked.length !== limit && ranked.length < 2 * limit) continue;
    ranked = ranked.sort(compareRanked).slice(0, limit);
    scoreToBeat = ranked.at(-1)?.score ?? 0;
  }
  return ranked.sort(compareRanked).slice(0, limit);
}

/** The documents with a score, highest first. They are sorted band by band, since few are ever asked for. */
function* bestFirst(scores: Float64Array): Generator<number> {
  const sorted = scores.slice().sort();
  let ceiling = Number.POSITIVE_INFINITY;
  for (let size = 64; ceiling > 0; size *= 8) {
    const floor = sorted[sorted.length - size] ?? 0;
    const band: number[] = [];
    for (let document = 0; document < scores.length; document++) {
      const score = scores[document] as number;
      if (score > floor && score <= ceiling) band.push(document);
    }
    yield* band.sort((first, second) => (scores[second] as number) - (scores[first] as number));
    ceiling = floor;
  }
}

function boost({ speaker, layer, date }: Facts, { terms, periods }: Query): number {
  const namesSpeaker = speaker !== undefined && tokenize(speaker).some((term) => terms.get(term) === 1);
  const namesDate =
    date !== undefined && DATED_LAYERS.has(layer) && periods.some(({ from, to }) => from <= date && date <= to);
  return (namesSpeaker ? SPEAKER_BOOST : 1) * (namesDate ? PERIOD_BOOST : 1);
}

function round(score: number): number {
  return Number(score.toPrecision(SCORE_DIGITS));
}

function compareRanked(a: Ranked, b: Ranked): number {
  return (
    b.score - a.score ||
    byCodeUnit(b.facts.date ?? "", a.facts.date ?? "") ||
    byCodeUnit(a.facts.path, b.facts.path) ||
    byCodeUnit(a.facts.id, b.facts.id)
  );
}
