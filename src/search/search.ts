import { findStaleNotes } from "../store/cite/citation.js";
import { DURABLE_LAYERS, INSTRUCTIONS } from "../store/layout.js";
import type { Root } from "../store/root.js";
import { openView, type View } from "../store/view.js";
import { MemrepoError } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { byCodeUnit } from "../text/lines.js";
import { type SearchHit, toHit } from "./hit.js";
import { type Filter, readList, readOptions, type SearchOptions } from "./options.js";
import { holdsPhrases, keepEnds, parseQuery, type Query } from "./query.js";
import { type Ranked, type Ranker, rank, type Selection } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import { tokenize, tokenizeWords } from "./tokenize.js";
import { withIndex } from "./with-index.js";

export type { SearchHit, SearchOptions };

const RANGE_LIMIT = 50;
/** In a longer query, a word that no document holds is more likely absent than misspelt. */
const FEW_WORDS = 3;
const NO_TERMS = "Nothing was searched: the query has only punctuation or very common words. Add a more specific one.";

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
  const ranker = await chooseRanker(view);
  return withIndex(view, filter.layers, async (index, warnings) => {
    warnings.push(...view.warnings);
    if (isRange) return { hits: listRange(index, filter, warnings), warnings };
    const words = keepEnds(text, warnings);
    const { query, ranked } = await find(ranker, index, words, { ...filter, settings: view.settings }, warnings);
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

/** Ranks by the quoted phrases if some document holds them, and else by words, with guesses for unknown ones. */
async function find(
  ranker: Ranker,
  index: SearchIndex,
  text: string,
  selection: Selection,
  warnings: string[],
): Promise<{ query: Query; ranked: Ranked[] }> {
  let query = parseQuery(text);
  if (query.terms.size === 0) warnings.push(NO_TERMS);
  const exact = query.phrases.length > 0 && (await rankExact(index, query, selection, warnings));
  if (exact) return { query, ranked: exact };
  const unknown = query.words.filter(([term = ""]) => index.postings(term).documents.length === 0);
  if (unknown.length > 0 && (query.words.length <= FEW_WORDS || unknown.length === query.words.length)) {
    query = (await import("./near-terms.js")).addNearTerms(index, query, text, warnings);
  }
  return { query, ranked: await rankDistinct(ranker, index, query, selection, warnings) };
}

/** Where twins fall out of a full result, a longer one takes its place. */
async function rankDistinct(
  ranker: Ranker,
  index: SearchIndex,
  query: Query,
  selection: Selection,
  warnings: string[],
): Promise<Ranked[]> {
  for (let limit = selection.limit; ; limit *= 3) {
    const own: string[] = [];
    const ranked = await ranker(index, query, { ...selection, limit }, own);
    const distinct = withoutTwins(index, ranked);
    if (ranked.length === limit && distinct.length < selection.limit) continue;
    warnings.push(...own);
    return distinct.slice(0, selection.limit);
  }
}

function withRangeDefaults(options: SearchOptions): SearchOptions {
  return { ...options, layer: readList("layer", options.layer) ?? "evidence", limit: options.limit ?? RANGE_LIMIT };
}

/** How one `search` or `recall` ranks. What runs on every prompt calls `rank` itself, and so never waits for an endpoint. */
export async function chooseRanker(root: Root): Promise<Ranker> {
  if (root.settings["embeddings.endpoint"] === "" || root.settings["embeddings.weight"] === 0) return rank;
  return (await import("./semantic/ranker.js")).semanticRanker(root);
}

/** With more terms than this outside its quotes, a query is prose that happens to quote something. */
const MOST_OTHER_TERMS = 4;

/** The documents that hold every quoted phrase. Undefined when the query is better taken as plain words. */
async function rankExact(
  index: SearchIndex,
  query: Query,
  selection: Selection,
  warnings: string[],
): Promise<Ranked[] | undefined> {
  const quoted = query.phrases.join("\n");
  const otherTerms = query.terms.size - new Set(tokenize(quoted)).size;
  if (otherTerms > MOST_OTHER_TERMS || query.terms.size === 0) return undefined;

  // A word's last term is its smallest part, which a document holds however it joins the words.
  const needed = new Set(tokenizeWords(quoted).flatMap((word) => word.slice(-1)));
  const held = new Uint8Array(index.size);
  for (const term of needed) {
    for (const document of Array.from(index.postings(term).documents)) held[document] = (held[document] ?? 0) + 1;
  }
  const isCandidate = (document: number): boolean => held[document] === needed.size;
  const accepts: Selection["accepts"] = (facts, document) =>
    selection.accepts(facts, document) && holdsPhrases(index.text(document), query.phrases);
  const ranked = await rankDistinct(rank, index, query, { ...selection, isCandidate, accepts }, warnings);
  if (ranked.length > 0) return ranked;

  const missing = `Nothing holds ${query.phrases.map((phrase) => `"${phrase}"`).join(" and ")} word for word`;
  warnings.push(otherTerms > 0 ? `${missing}, so the quotes were ignored.` : `${missing}. Try it without quotes.`);
  return otherTerms > 0 ? undefined : [];
}

/** What a copy of a section shares with it. Import rewrites links, and adds the definitions that they need. */
export function copiedText({ summary, body }: { summary: string; body: string }): string {
  return (body.trim() || summary).replace(/\]\([^()\s]*\)|^\[[^\n\]]+\]: .*|\s/gm, "");
}

/**
 * Leaves out each section of an instruction file that repeats another hit: a memory that holds its text, or an
 * earlier copy in the same folder, as when CLAUDE.md is a copy of AGENTS.md.
 */
function withoutTwins(index: SearchIndex, ranked: Ranked[]): Ranked[] {
  if (!ranked.some(({ facts }) => facts.layer === INSTRUCTIONS)) return ranked;
  const memories = ranked.filter(({ facts }) => facts.layer !== INSTRUCTIONS && facts.layer !== "evidence");
  const said = new Set(memories.map(({ document }) => copiedText(index.text(document))));
  return ranked.filter(({ document, facts }) => {
    if (facts.layer !== INSTRUCTIONS) return true;
    const text = index.text(document);
    const wording = copiedText(text);
    const copy = `${facts.path.replace(/[^/]*$/, "")}\n${text.title}\n${wording}`;
    return !said.has(wording) && !said.has(copy) && said.add(copy);
  });
}

/** Whatever passes the filter, oldest first. */
function listRange(index: SearchIndex, { layers, accepts, limit }: Filter, warnings: string[]): SearchHit[] {
  const entries = index
    .documentsIn(layers)
    .map((document) => ({ document, facts: index.facts(document) }))
    .filter(({ document, facts }) => accepts(facts, document))
    .map((entry) => ({ ...entry, time: entry.facts.instant ?? Date.parse(entry.facts.date ?? "") }))
    .sort((a, b) => a.time - b.time || byCodeUnit(a.facts.path, b.facts.path) || a.document - b.document);
  const next = entries[limit];
  if (next) {
    warnings.push(
      `Showing the first ${limit} of ${entries.length}; the rest start on ${next.facts.date}. Raise --limit or narrow the range.`,
    );
  }
  const noQuery = parseQuery("");
  return entries.slice(0, limit).map(({ document, facts }) => toHit(facts, index.text(document), noQuery, 0));
}

/** The team's active memories that are closest to a text, best first. */
export async function findNearest(root: Root, text: string, limit: number): Promise<SearchHit[]> {
  // Quotation marks would ask for an exact phrase.
  const words = text.slice(0, LIMITS.queryLength).replace(/["“”「」]/g, " ");
  if (words.trim() === "") return [];
  return (await search(await openView(root), words, { limit, layer: DURABLE_LAYERS })).hits;
}
