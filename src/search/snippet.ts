import { oneLine } from "../text/lines.js";
import { tokenize } from "../text/tokenize.js";
import type { Query } from "./query.js";

/** In UTF-16 units, without the ellipses. */
const SNIPPET_LENGTH = 200;
const LEAD_IN = 40;

/** A word with its space; text without spaces is cut at punctuation or after 48 characters. */
const PIECE = /[^ 。，、；！？]{1,48}[ 。，、；！？]?|./gu;

interface Piece {
  start: number;
  end: number;
  matches: string[];
}

/** One line of a text, around the place that matches most of the query, or its start if nothing does. */
export function makeSnippet(text: string, query: Query): string {
  const line = oneLine(text);
  if (line.length <= SNIPPET_LENGTH) return line;
  const pieces = [...line.matchAll(PIECE)].map(
    ({ 0: piece, index }): Piece => ({
      start: index,
      end: index + piece.length,
      matches: tokenize(piece).filter((term) => query.terms.has(term)),
    }),
  );
  const anchor = findDensestStart(
    pieces.filter(({ matches }) => matches.length > 0),
    query,
  );
  const earliest = Math.min(anchor - LEAD_IN, line.length - SNIPPET_LENGTH);
  const start = pieces.find((piece) => piece.start >= earliest)?.start ?? 0;
  const end = pieces.findLast((piece) => piece.end <= start + SNIPPET_LENGTH)?.end ?? line.length;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).trim()}${end < line.length ? "…" : ""}`;
}

function findDensestStart(matching: readonly Piece[], query: Query): number {
  let best = { start: 0, weight: 0 };
  for (const [at, { start }] of matching.entries()) {
    const terms = new Set<string>();
    for (let next = at; (matching[next]?.end ?? Infinity) <= start + SNIPPET_LENGTH - LEAD_IN; next++) {
      for (const term of matching[next]?.matches ?? []) terms.add(term);
    }
    const weight = [...terms].reduce((sum, term) => sum + (query.terms.get(term) ?? 0), 0);
    if (weight > best.weight) best = { start, weight };
  }
  return best.start;
}
