import { holdsPhrases } from "./phrases.js";
import type { Query } from "./query.js";
import { type Ranked, rank, type Selection } from "./rank.js";
import type { SearchIndex } from "./search-index.js";
import { tokenize, tokenizeWords } from "./tokenize.js";

/** With more terms than this outside its quotes, a query is prose that happens to quote something. */
const MOST_OTHER_TERMS = 4;

/** The documents that hold every quoted phrase. Undefined when the query is better taken as plain words. */
export function rankExact(
  index: SearchIndex,
  query: Query,
  selection: Selection,
  warnings: string[],
): Ranked[] | undefined {
  const quoted = query.phrases.join("\n");
  const otherTerms = query.terms.size - new Set(tokenize(quoted)).size;
  if (otherTerms > MOST_OTHER_TERMS || query.terms.size === 0) return undefined;

  // A word's last term is its smallest part, which a document holds however it joins the words.
  const needed = new Set(tokenizeWords(quoted).flatMap((word) => word.slice(-1)));
  const held = new Uint8Array(index.size);
  for (const term of needed) {
    for (const document of Array.from(index.postings(term).documents)) held[document] = (held[document] ?? 0) + 1;
  }
  const ranked = rank(index, query, {
    ...selection,
    isCandidate: (document) => held[document] === needed.size,
    accepts: (facts, document) =>
      selection.accepts(facts, document) && holdsPhrases(index.text(document), query.phrases),
  });
  if (ranked.length > 0) return ranked;

  const missing = `Nothing holds ${query.phrases.map((phrase) => `"${phrase}"`).join(" and ")} word for word`;
  warnings.push(otherTerms > 0 ? `${missing}, so the quotes were ignored.` : `${missing}. Try it without quotes.`);
  return otherTerms > 0 ? undefined : [];
}
