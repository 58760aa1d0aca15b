import { findConflict } from "./conflict.js";
import { elaborates, saySame } from "./same.js";
import { type ParsedStatement, parseStatement } from "./statement.js";

export interface Comparison {
  verdict: "same" | "conflict" | "distinct";
  /** The share of meaningful words that the two have in common, from 0 to 1. */
  similarity: number;
  /** Short, for people: "one is negated". */
  reason: string;
  /** The verdict is `same`, and the second statement says everything the first does and more. */
  addsDetail: boolean;
}

export const IDENTICAL: Comparison = {
  verdict: "same",
  similarity: 1,
  reason: "the text is identical",
  addsDetail: false,
};

export function compareParsed(a: ParsedStatement, b: ParsedStatement): Comparison {
  let shared = 0;
  for (const term of a.terms) if (b.byId.has(term.id)) shared += term.token.weight;
  const similarity = shared === 0 ? 0 : Math.min(1, (2 * shared) / (a.weight + b.weight));
  const judge = (verdict: Comparison["verdict"], reason: string, addsDetail = false): Comparison => ({
    verdict,
    similarity,
    reason,
    addsDetail,
  });

  if (saySame(a, b)) return judge("same", "they say the same in other words");
  if (elaborates(b, a)) return judge("same", "the new one adds detail", true);
  if (elaborates(a, b)) return judge("same", "the existing one already says this");
  const conflict = findConflict(a, b);
  return conflict ? judge("conflict", conflict) : judge("distinct", "they say different things");
}

/** Tells whether a new statement repeats an existing one, contradicts it, or neither. In doubt it is `distinct`. */
export function compareStatements(existing: string, incoming: string): Comparison {
  if (existing.trim() === incoming.trim()) return { ...IDENTICAL };
  return compareParsed(parseStatement(existing), parseStatement(incoming));
}
