import type { Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import { utcDay } from "../../text/dates.js";
import { multiply, weighMemory } from "../multipliers.js";
import type { Query } from "../query.js";
import { compareRanked, type Ranked, rank, round, type Selection, tidy } from "../rank.js";
import type { Ranker } from "../ranker.js";
import type { SearchIndex } from "../search-index.js";
import { describeLimits, listPools } from "./pools.js";
import { Similarity } from "./similarity.js";

/** So many of the best by words, and as many of the best by meaning, compete for the result. */
const CONTENDERS = 100;
/** What shares no word with the query must be at least this near. */
const NEAR = 0.5;
/** Among fewer texts than this, the middle one may well be an answer. */
const FEWEST_FOR_MEDIAN = 10;

/** Ranks by a weighted sum of words and meaning, or by words alone when the endpoint fails. */
export function semanticRanker(root: Root): Ranker {
  const similarity = new Similarity(root);
  return async (index, query, selection, warnings) => {
    if (query.terms.size === 0) return [];
    const wide = { ...selection, limit: Math.max(selection.limit, CONTENDERS) };
    const byWords = rank(index, query, wide);
    const pools = listPools(index, selection.accepts, byWords);
    warnings.push(...describeLimits(pools));
    const filled = pools.filter(({ members }) => members.length > 0);
    const cosines = filled.length > 0 ? await similarity.measure(query.text, filled, warnings) : undefined;
    if (cosines === undefined) return rank(index, query, selection);
    return blend(index, query, wide, { byWords, cosines }, root.settings).slice(0, selection.limit);
  };
}

function blend(
  index: SearchIndex,
  query: Query,
  selection: Selection,
  { byWords, cosines }: { byWords: readonly Ranked[]; cosines: ReadonlyMap<number, number> },
  settings: Settings,
): Ranked[] {
  const descending = [...cosines.values()].sort((first, second) => second - first);
  const nearnessOf = scaleFor(descending, settings["embeddings.minSimilarity"] / 100);
  const hits = new Map(byWords.map((hit) => [hit.document, hit]));
  const lowest = descending[selection.limit - 1] ?? -1;
  const added = new Set(
    [...cosines].flatMap(([document, value]) =>
      value >= lowest && nearnessOf(value) >= NEAR && !hits.has(document) ? document : [],
    ),
  );
  // They may share words too, only too few to be among the best by those.
  if (added.size > 0 && byWords.length === selection.limit) {
    const theirs = { ...selection, limit: added.size, isCandidate: (document: number): boolean => added.has(document) };
    for (const hit of rank(index, query, theirs)) hits.set(hit.document, hit);
  }

  const weight = Math.min(1, settings["embeddings.weight"] / 100);
  const bestMatch = byWords.reduce((best, { match }) => Math.max(best, match), 0);
  const today = utcDay();
  return [...new Set([...hits.keys(), ...added])]
    .map((document): Ranked => {
      const hit = hits.get(document);
      const facts = index.facts(document);
      const multipliers = weighMemory(facts, today, selection.settings);
      const similarity = round(cosines.get(document) ?? 0);
      const nearness = nearnessOf(cosines.get(document) ?? 0);
      const words = hit ? round(((1 - weight) * hit.score) / bestMatch) : 0;
      const meaning = round(weight * nearness * multiply(multipliers));
      const semantic = { words, meaning, similarity };
      const explain: Ranked["explain"] = () => ({ ...(hit?.explain() ?? tidy({ terms: [], multipliers })), semantic });
      return { document, facts, score: round(words + meaning), match: hit?.match ?? 0, nearness, explain };
    })
    .sort(compareRanked);
}

/** Each model has its own range of cosines. This maps a typical text to 0 and the nearest to 1. */
function scaleFor(descending: readonly number[], least: number): (cosine: number) => number {
  const [best = 0] = descending;
  const median = descending.length < FEWEST_FOR_MEDIAN ? least : (descending[descending.length >> 1] as number);
  const floor = Math.max(least, median);
  return (cosine) => (cosine > floor ? (cosine - floor) / (best - floor) : 0);
}
