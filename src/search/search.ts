import { MemrepoError } from "../errors.js";
import type { Layer } from "../store/layout.js";
import type { Root } from "../store/root.js";
import { shorten } from "../text/lines.js";
import { readOptions, type SearchOptions } from "./options.js";
import { parseQuery, type Query } from "./query.js";
import { type Ranked, rank } from "./rank.js";
import type { DocumentText, Facts } from "./search-index.js";
import { makeSnippet } from "./snippet.js";
import { withIndex } from "./with-index.js";

export type { SearchOptions };

const TURN_SUMMARY_LENGTH = 200;

export interface SearchHit {
  /** For a turn of evidence: `<session>#<turn id>`. */
  id: string;
  /** Relative to the root. */
  path: string;
  layer: Layer;
  title: string;
  summary: string;
  /** One line of the text, around the match. */
  snippet: string;
  /** `YYYY-MM-DD`: a memory's last review, or the day of a turn. */
  date: string | null;
  /** `active`, or why the memory is not in force. */
  status: string;
  /** Comparable only within one result. */
  score: number;
}

export interface SearchResult {
  /** Best first. */
  hits: SearchHit[];
  warnings: string[];
}

export async function search(root: Root, text: string, options: SearchOptions = {}): Promise<SearchResult> {
  if (typeof text !== "string" || text.trim() === "") {
    throw new MemrepoError(
      "empty-query",
      'The query is empty. Give some words, or see every memory with "memrepo list".',
    );
  }
  const filter = readOptions(options);
  const query = parseQuery(text);
  // Asking git costs a third of a search, so only a root that says it wants this pays for it.
  const review =
    root.settings.trust === "reviewed" ? await (await import("../store/review.js")).readTrust(root) : undefined;
  return withIndex(root, { layers: filter.layers, overrides: review?.overrides }, (index, warnings) => {
    warnings.push(...(review?.warnings ?? []));
    if (query.terms.size === 0) {
      warnings.push(
        "Nothing was searched: the query has only punctuation or very common words. Add a more specific one.",
      );
    }
    return {
      hits: rank(index, query, filter).map((ranked) => toHit(ranked, index.text(ranked.document), query)),
      warnings,
    };
  });
}

function toHit({ facts, score }: Ranked, text: DocumentText, query: Query): SearchHit {
  const { id, path, layer, date = null, status } = facts;
  const title = text.title || describeTurn(facts);
  const summary = text.summary || shorten(text.body, TURN_SUMMARY_LENGTH);
  const snippet = makeSnippet([text.body, text.summary], query);
  return { id, path, layer, title, summary, snippet, date, status, score };
}

function describeTurn({ speaker, role, date }: Facts): string {
  return [speaker ?? role, date].filter(Boolean).join(", ");
}
