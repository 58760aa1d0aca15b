import { ANCHOR } from "../store/memory/memory.js";
import { SETTINGS, type SettingName, type Settings } from "../store/settings/definitions.js";
import { daysBetween } from "../text/dates.js";
import type { Query } from "./query.js";
import type { Facts } from "./search-index.js";
import { tokenize } from "./tokenize.js";

/** Factors of a score, by the name that `--explain` shows. */
export type Multipliers = Record<string, number>;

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
export function weighMatch({ speaker, layer, date, words }: Facts, { terms, periods }: Query): Multipliers {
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
export function highestMatchWeight({ periods }: Query, hasTurns: boolean): number {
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
