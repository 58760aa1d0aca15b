import { describeFailure, ModelError, ModelTimeout, timeoutOf } from "../../model/request.js";
import type { Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import { utcDay } from "../../text/dates.js";
import type { Query } from "../query.js";
import {
  compareRanked,
  multiply,
  type Ranked,
  type Ranker,
  rank,
  round,
  type Selection,
  tidy,
  weighMemory,
} from "../rank.js";
import type { SearchIndex } from "../search-index.js";
import { describeLimits, describeProgress, listPools, type Pool, PROBE, UNSAVED, VectorCache } from "./cache.js";
import { Embedder, type Vector } from "./embedder.js";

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

/** Compares one command's query with texts, and asks the endpoint for just the vectors that the cache lacks. */
class Similarity {
  readonly #root: Root;
  readonly #embedder: Embedder;
  #queryAndProbe: Vector[] | undefined;
  #hasFailed = false;

  constructor(root: Root) {
    this.#root = root;
    this.#embedder = new Embedder(root.settings, timeoutOf(root.settings, "embeddings"));
  }

  /** The cosine of every member, by document. Undefined unless all have one, since a part would favour some. */
  async measure(text: string, pools: readonly Pool[], warnings: string[]): Promise<Map<number, number> | undefined> {
    if (this.#hasFailed) return undefined;
    let caches: VectorCache[] = [];
    try {
      this.#queryAndProbe ??= await this.#embedder.embed([text, PROBE]);
      const [query, probe] = this.#queryAndProbe as [Vector, Vector];
      caches = pools.map((pool) => new VectorCache(this.#root, pool, probe));
      for (const cache of caches) await cache.fill((texts) => this.#embedder.embed(texts));
      return new Map(caches.flatMap((cache) => cache.compare(query)));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.#hasFailed = true;
      warnings.push(`Semantic search fell back to words: ${this.#explain(error, caches)}.`);
      return undefined;
    } finally {
      if (caches.some(({ isUnsaved }) => isUnsaved)) warnings.push(UNSAVED);
    }
  }

  #explain(error: ModelError, caches: readonly VectorCache[]): string {
    if (!(error instanceof ModelTimeout) || caches.length === 0) return describeFailure(this.#root.settings, error);
    const progress = `time ran out, and ${describeProgress(caches)}. Each call adds more`;
    if (caches.some(({ pool }) => pool.drawnFrom)) return `${progress}; see embeddings.timeoutSeconds`;
    const hasPersonal = caches.some(({ pool }) => pool.name === "personal");
    return `${progress}, and "memrepo embed${hasPersonal ? " --layer all" : ""}" adds the rest`;
  }
}
