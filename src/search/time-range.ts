import { byCodeUnit } from "../text/lines.js";
import { type SearchHit, toHit } from "./hit.js";
import type { Filter } from "./options.js";
import { parseQuery } from "./query.js";
import type { SearchIndex } from "./search-index.js";

/** Whatever passes the filter, oldest first. */
export function listRange(index: SearchIndex, { layers, accepts, limit }: Filter, warnings: string[]): SearchHit[] {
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
