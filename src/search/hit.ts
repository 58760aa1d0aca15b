import type { SearchLayer } from "../store/layout.js";
import { shorten } from "../text/lines.js";
import type { Query } from "./query.js";
import type { Explanation } from "./rank.js";
import type { DocumentText, Facts } from "./search-index.js";
import { findBestLine, makeSnippet } from "./snippet.js";

const TURN_SUMMARY_LENGTH = 200;

export interface SearchHit {
  /** For a turn of evidence: `<session>#<turn id>`. For a section of an instruction file: `<path>:<its first line>`. */
  id: string;
  /** Relative to the root. In the layer `instructions`, relative to the project's top. */
  path: string;
  /** Only in the layer `instructions`: the line that matches best. */
  line?: number;
  layer: SearchLayer;
  /** The read-only root that it comes from, if it is not the project's own. `path` is relative to that root. */
  origin?: string | undefined;
  title: string;
  summary: string;
  /** One line of the text, around the match. */
  snippet: string;
  /** `YYYY-MM-DD`: a memory's last review, or the day of a turn. */
  date: string | null;
  /** `active`, or why the memory is not in force. */
  status: string;
  /** Only when its cited code is gone or has changed. */
  stale?: true;
  /** Comparable only within one result. 0 in a time range. */
  score: number;
  /** Only with the option `explain`. */
  explanation?: Explanation;
}

export function toHit(facts: Facts, text: DocumentText, query: Query, score: number): SearchHit {
  const { id, path, layer, origin, date = null, status } = facts;
  const isTurn = layer === "evidence";
  const title = isTurn ? describeTurn(facts) : text.title;
  const summary = isTurn ? shorten(text.body, TURN_SUMMARY_LENGTH) : text.summary;
  const snippet = makeSnippet(isTurn ? [text.body] : [text.body, text.summary], query);
  const line = facts.line && { line: facts.line + findBestLine(text.body, query) };
  return { id, path, ...line, layer, ...(origin && { origin }), title, summary, snippet, date, status, score };
}

function describeTurn({ speaker, role, date }: Facts): string {
  return [speaker ?? role, date].filter(Boolean).join(", ");
}
