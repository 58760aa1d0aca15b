import { byCodeUnit } from "../text/lines.js";
import { tokenize } from "../text/tokenize.js";
import type { Query } from "./query.js";
import { scoreText } from "./score-text.js";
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
  accepts(facts: Facts, document: number): boolean;
  limit: number;
}

/** The best documents for a query. Equal scores go newest first, then by path and id. */
export function rank(index: SearchIndex, query: Query, { accepts, limit }: Selection): Ranked[] {
  const textScores = scoreText(index, query);
  const textScore = (document: number): number => textScores[document] ?? 0;
  const candidates = [...textScores.keys()].filter(textScore).sort((a, b) => textScore(b) - textScore(a));
  const highestBoost = SPEAKER_BOOST * (query.periods.length > 0 ? PERIOD_BOOST : 1);

  const ranked: Ranked[] = [];
  let scoreToBeat = 0;
  for (const document of candidates) {
    // No later candidate can reach the list, so their facts need not be read.
    if (round(textScore(document) * highestBoost) < scoreToBeat) break;
    const facts = index.facts(document);
    if (!accepts(facts, document)) continue;
    ranked.push({ document, facts, score: round(textScore(document) * boost(facts, query)) });
    if (ranked.length === limit) scoreToBeat = ranked.reduce((lowest, { score }) => Math.min(lowest, score), Infinity);
  }
  return ranked.sort(compareRanked).slice(0, limit);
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
