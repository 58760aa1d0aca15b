import { FRAMES, SCOPES } from "./meanings.js";
import type { ParsedStatement, Term } from "./statement.js";

/** One statement, seen against another. */
export interface Side {
  own: ParsedStatement;
  other: ParsedStatement;
  /** The terms that the other statement lacks. */
  unshared: Term[];
}

const LONGEST_QUOTE = 60;

export function takeSide(own: ParsedStatement, other: ParsedStatement): Side {
  return { own, other, unshared: own.terms.filter((term) => !other.byId.has(term.id)) };
}

export const isMeaningful = (term: Term): boolean => !FRAMES.has(term.token.key);
export const isScope = (term: Term): boolean => SCOPES.has(term.token.key);

export function weigh(terms: readonly Term[]): number {
  return terms.reduce((sum, term) => sum + term.token.weight, 0);
}

/** The "refresh" of "refresh tokens", when the other statement speaks of tokens too. */
export function isQualifier(term: Term, { own, other }: Side): boolean {
  const next = own.sequence[term.position + 1];
  if (isScope(term) || next?.token.key === "of" || term.link === "for") return true;
  if (next?.token.key === "condition") return false;
  return next?.token.role === "term" && !next.token.kind && isMeaningful(next) && other.byId.has(next.id);
}

export function quoteTerms(terms: readonly Term[]): string {
  const words = terms.map(({ token }) => (token.weight < 1 ? token.text : ` ${token.text} `));
  return words.join("").replaceAll("  ", " ").trim().slice(0, LONGEST_QUOTE);
}
