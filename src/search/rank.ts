import { rankOf } from "../store/layout.js";
import { ANCHOR } from "../store/memory/memory.js";
import { SETTINGS, type SettingName, type Settings } from "../store/settings/definitions.js";
import { daysBetween, utcDay } from "../text/dates.js";
import { byCodeUnit } from "../text/lines.js";
import { holdsPhrases, type Query } from "./query.js";
import { type Multipliers, scoreChosen, scoreText } from "./score-text.js";
import type { Facts, SearchIndex } from "./search-index.js";
import { tokenize } from "./tokenize.js";

/** Age, importance and phrases reorder only this many of the best matches, so that a search reads few documents. */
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

export type Ranker = (
  index: SearchIndex,
  query: Query,
  selection: Selection,
  warnings: string[],
) => Ranked[] | Promise<Ranked[]>;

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

  const documents = chosen.map(({ document }) => document);
  const termScores = scoreChosen(index, query, documents);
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
  /** The last of the best so far, once there are enough of them. */
  let toBeat: Scored | undefined;
  let toWeigh = Math.max(MOST_WEIGHED, 2 * limit) * (query.periods.length > 0 ? 10 : 1);
  let lastScore = 0;
  for (const document of bestFirst(textScores)) {
    const textScore = textScores[document] ?? 0;
    // Rounding is slow, and most weights are 1.
    const rounded = round(textScore);
    const times = (weight: number): number => (weight === 1 ? rounded : round(textScore * weight));
    if (toBeat && times(highestWeight) < toBeat.score) break;
    // Never stop within a tie, or the numbering of documents would decide it.
    if (toWeigh <= 0 && rounded < lastScore) break;
    const facts = index.facts(document);
    if (!accepts(facts, document)) continue;
    toWeigh -= 1;
    lastScore = rounded;
    // Only turns and named dates have a weight.
    const weight = highestWeight === 1 ? 1 : multiply(weighMatch(facts, query));
    const scored = { document, facts, score: times(weight) };
    if (toBeat && compareRanked(scored, toBeat) > 0) continue;
    ranked.push(scored);
    if (ranked.length !== limit && ranked.length < 2 * limit) continue;
    ranked = ranked.sort(compareRanked).slice(0, limit);
    toBeat = ranked.at(-1);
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

const SPEAKER_BOOST = 1.8;
const PERIOD_BOOST = 4;
/** Here a date is when something happened. A durable memory's date is only when it was last reviewed. */
const DATED_LAYERS = new Set(["evidence", "sessions", "rollout_summaries"]);

/** "Thanks!" answers nothing: a turn with fewer words than this counts for less. */
const FULL_TURN_WORDS = 60;
const BREVITY_POWER = 0.15;

/** The part of a score that never decays, so that age orders comparable hits and buries none. */
const DECAY_FLOOR = 0.75;
const INSTRUCTION_TYPES = ["principle", "preference", "procedure"];
/** From importance 0 to 1 a score grows by this much, and likewise for confidence. */
const IMPORTANCE_RANGE = 0.4;
const CONFIDENCE_RANGE = 0.3;
/** A rollout summary quotes the memories that it added, which must come first. */
const ROLLOUT_WEIGHT = 0.5;

export function multiply(multipliers: Multipliers): number {
  return Object.values(multipliers).reduce((product, value) => product * value, 1);
}

/** What a document's facts add to how well it answers a query. */
function weighMatch({ speaker, layer, date, words }: Facts, { terms, periods }: Query): Multipliers {
  const namesSpeaker = speaker !== undefined && tokenize(speaker).some((term) => terms.get(term) === 1);
  const namesDate =
    date !== undefined && DATED_LAYERS.has(layer) && periods.some(({ from, to }) => from <= date && date <= to);
  return {
    speaker: namesSpeaker ? SPEAKER_BOOST : 1,
    date: namesDate ? PERIOD_BOOST : 1,
    brevity: words === undefined ? 1 : Math.min(1, (words + 1) / FULL_TURN_WORDS) ** BREVITY_POWER,
  };
}

/** The most that `weighMatch` can come to. */
function highestMatchWeight({ periods }: Query, hasTurns: boolean): number {
  return (hasTurns ? SPEAKER_BOOST : 1) * (periods.length > 0 ? PERIOD_BOOST : 1);
}

/** What a memory is worth today, whatever the query. */
export function weighMemory(facts: Facts, today: string, settings: Settings | undefined): Multipliers {
  const { layer, date, importance = 0.5, confidence = 1 } = facts;
  const halfLife = halfLifeOf(facts, settings);
  // What has no date is taken to be neither new nor old.
  const age = date === undefined ? halfLife : Math.max(0, daysBetween(date, today));
  return {
    age: halfLife > 0 ? DECAY_FLOOR + (1 - DECAY_FLOOR) * 0.5 ** (age / halfLife) : 1,
    importance: 1 + IMPORTANCE_RANGE * (clamp(importance) - 0.5),
    confidence: 1 - CONFIDENCE_RANGE * (1 - clamp(confidence)),
    layer: layer === "rollout_summaries" ? ROLLOUT_WEIGHT : 1,
  };
}

/** In days; 0 for no decay. */
function halfLifeOf({ layer, type = "" }: Facts, settings: Settings | undefined): number {
  const isStandingRule = (layer === "core" || layer === "platform") && INSTRUCTION_TYPES.includes(type);
  if (isStandingRule || type === ANCHOR || layer === "evidence" || layer === "instructions") return 0;
  const name = (`halfLife.${type}` in SETTINGS ? `halfLife.${type}` : "halfLife.default") as SettingName;
  return Number(settings?.[name] ?? SETTINGS[name].default);
}

function clamp(share: number): number {
  return Math.min(1, Math.max(0, share));
}
