import { findStaleNotes } from "../store/cite/citation.js";
import type { View } from "../store/view.js";
import { MemrepoError } from "../text/errors.js";
import { type SearchHit, toHit } from "./hit.js";
import { readList, readOptions, type SearchOptions } from "./options.js";
import { keepEnds, parseQuery, type Query } from "./query.js";
import type { Ranked, Selection } from "./rank.js";
import { chooseRanker, type Ranker } from "./ranker.js";
import type { SearchIndex } from "./search-index.js";
import { withoutTwins } from "./twins.js";
import { withIndex } from "./with-index.js";

export type { SearchHit, SearchOptions };

const RANGE_LIMIT = 50;
/** In a longer query, a word that no document holds is more likely absent than misspelt. */
const FEW_WORDS = 3;

export interface SearchResult {
  /** Best first; in a time range, oldest first. */
  hits: SearchHit[];
  warnings: string[];
}

export async function search(view: View, text = "", options: SearchOptions = {}): Promise<SearchResult> {
  const isRange = typeof text !== "string" || text.trim() === "";
  if (typeof text !== "string" || (isRange && options.since === undefined && options.until === undefined)) {
    throw new MemrepoError(
      "empty-query",
      'The query is empty. Give some words or a time range (--since, --until), or see every memory with "memrepo list".',
    );
  }
  const filter = readOptions(isRange ? withRangeDefaults(options) : options);
  const rank = await chooseRanker(view);
  return withIndex(view, filter.layers, async (index, warnings) => {
    warnings.push(...view.warnings);
    if (isRange) return { hits: (await import("./time-range.js")).listRange(index, filter, warnings), warnings };
    const words = keepEnds(text, warnings);
    const { query, ranked } = await findDistinct(rank, index, words, { ...filter, settings: view.settings }, warnings);
    const digests = ranked.some(({ facts }) => facts.type === "scenario") ? await import("./digests.js") : undefined;
    const cited = ranked.map(({ facts }) => facts);
    const notes = await findStaleNotes(view, cited);
    const hits = ranked.map(({ document, facts, score, explain }, at) => ({
      ...toHit(facts, digests?.currentText(index, document) ?? index.text(document), query, score),
      ...(notes[at] && { stale: true as const }),
      ...(options.explain && { explanation: explain() }),
    }));
    return { hits, warnings };
  });
}

/** Where twins fall out of a full result, a longer one takes its place. */
async function findDistinct(
  rank: Ranker,
  index: SearchIndex,
  text: string,
  selection: Selection,
  warnings: string[],
): Promise<{ query: Query; ranked: Ranked[] }> {
  for (let limit = selection.limit; ; limit *= 3) {
    const own: string[] = [];
    const { query, ranked } = await find(rank, index, text, { ...selection, limit }, own);
    const distinct = withoutTwins(index, ranked);
    if (ranked.length === limit && distinct.length < selection.limit) continue;
    warnings.push(...own);
    return { query, ranked: distinct.slice(0, selection.limit) };
  }
}

async function find(
  rank: Ranker,
  index: SearchIndex,
  text: string,
  selection: Selection,
  warnings: string[],
): Promise<{ query: Query; ranked: Ranked[] }> {
  let query = parseQuery(text);
  if (query.terms.size === 0) {
    warnings.push(
      "Nothing was searched: the query has only punctuation or very common words. Add a more specific one.",
    );
  }
  if (query.phrases.length > 0) {
    const ranked = (await import("./exact.js")).rankExact(index, query, selection, warnings);
    if (ranked) return { query, ranked };
  }
  const unknown = query.words.filter(([term = ""]) => index.postings(term).documents.length === 0);
  if (unknown.length > 0 && (query.words.length <= FEW_WORDS || unknown.length === query.words.length)) {
    query = (await import("./near-terms.js")).addNearTerms(index, query, text, warnings);
  }
  return { query, ranked: await rank(index, query, selection, warnings) };
}

function withRangeDefaults(options: SearchOptions): SearchOptions {
  return { ...options, layer: readList("layer", options.layer) ?? "evidence", limit: options.limit ?? RANGE_LIMIT };
}
