import type { SearchLayer } from "../store/layout.js";
import { oneLine, shorten } from "../text/lines.js";
import type { Query } from "./query.js";
import type { Explanation } from "./rank.js";
import type { DocumentText, Facts } from "./search-index.js";
import { tokenize } from "./tokenize.js";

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

/** In UTF-16 units, without the ellipses. */
const SNIPPET_LENGTH = 200;
const LEAD_IN = 40;
/** How far a cut may move to land between words. */
const SLACK = 24;
const MOST_MATCHES_OF_A_TERM = 50;
const BREAKS = " 。，、；！？";
/** A word with its space; text without spaces is cut after 48 characters. */
const PIECE = /[^ ]{1,48}/gu;

interface Match {
  at: number;
  term: string;
}

/** One line around the place that matches most of the query, in the first text that matches; else the start of the last. */
export function makeSnippet(texts: readonly string[], query: Query): string {
  const lines = texts.filter((text) => text !== "").map(oneLine);
  for (const find of [findSpelled, findTokenized]) {
    for (const line of lines) {
      const matches = find(line, query);
      if (matches.length > 0) return cutAround(line, densestStart(matches, query));
    }
  }
  return cutAround(lines.at(-1) ?? "", 0);
}

/** How many lines come before the one that matches most of the query. */
function findBestLine(text: string, query: Query): number {
  const weights = text.split("\n").map((line) => {
    const terms = new Set(findSpelled(line, query).map(({ term }) => term));
    return [...terms].reduce((sum, term) => sum + (query.terms.get(term) ?? 0), 0);
  });
  return weights.indexOf(weights.reduce((best, weight) => Math.max(best, weight)));
}

/** Most matches are spelled much like their term. Finding those takes a fraction of the time that tokenizing does. */
function findSpelled(line: string, { terms }: Query): Match[] {
  const lower = line.toLowerCase();
  const matches: Match[] = [];
  for (const term of terms.keys()) {
    // The stem of "retry" is "retri".
    const start = term.length > 3 && term.endsWith("i") ? term.slice(0, -1) : term;
    let at = lower.indexOf(start);
    for (let found = 0; at !== -1 && found < MOST_MATCHES_OF_A_TERM; at = lower.indexOf(start, at + 1)) {
      const isInsideWord = isLowerCase(line[at - 1]) && isLowerCase(line[at]);
      if (isInsideWord) continue;
      matches.push({ at, term });
      found += 1;
    }
  }
  return matches.sort((first, second) => first.at - second.at);
}

function isLowerCase(character = ""): boolean {
  return character >= "a" && character <= "z";
}

/** For accents, other widths and irregular forms. */
function findTokenized(line: string, { terms }: Query): Match[] {
  return [...line.matchAll(PIECE)].flatMap(({ 0: piece, index: at }) =>
    tokenize(piece).flatMap((term) => (terms.has(term) ? { at, term } : [])),
  );
}

function densestStart(matches: readonly Match[], query: Query): number {
  let best = { at: 0, weight: 0 };
  for (let first = 0; first < matches.length; first++) {
    const { at } = matches[first] as Match;
    const seen = new Set<string>();
    let weight = 0;
    for (let next = first; (matches[next]?.at ?? Infinity) < at + SNIPPET_LENGTH - LEAD_IN - SLACK; next++) {
      const { term } = matches[next] as Match;
      if (!seen.has(term)) weight += query.terms.get(term) ?? 0;
      seen.add(term);
    }
    if (weight > best.weight) best = { at, weight };
  }
  return best.at;
}

function cutAround(line: string, anchor: number): string {
  if (line.length <= SNIPPET_LENGTH) return line;
  const earliest = Math.min(anchor - LEAD_IN, line.length - SNIPPET_LENGTH);
  const start = earliest <= 0 ? 0 : nearestBreak(line, earliest, 1);
  const end = start + SNIPPET_LENGTH >= line.length ? line.length : nearestBreak(line, start + SNIPPET_LENGTH, -1);
  return `${start > 0 ? "…" : ""}${line.slice(start, end).trim()}${end < line.length ? "…" : ""}`;
}

function nearestBreak(line: string, from: number, step: 1 | -1): number {
  for (let at = from; Math.abs(at - from) <= SLACK; at += step) if (BREAKS.includes(line[at - 1] ?? " ")) return at;
  const splitsCharacter = (line.codePointAt(from - 1) ?? 0) > 0xffff;
  return splitsCharacter ? from + step : from;
}
