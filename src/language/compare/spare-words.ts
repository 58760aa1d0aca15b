import { CATEGORIES, EMPTY_HEADS, PLAIN_ACTIONS, VAGUE_WORDS } from "./meanings.js";
import { buildStatement, type ParsedStatement } from "./statement.js";
import type { Token } from "./vocabulary.js";

/** The terms of `own` that `other` lacks and that may go unsaid, or nothing if any of them carries meaning. */
function findSpareWords(own: ParsedStatement, other: ParsedStatement): Set<Token> | undefined {
  const spare = new Set<Token>();
  for (const { id, token, position, denied } of own.terms) {
    if (other.byId.has(id) || (other.byId.has(token.key) && !token.kind)) continue;
    const [previous, next] = [own.sequence[position - 1]?.token, own.sequence[position + 1]?.token];
    const followsName = previous?.isName === true || previous?.kind !== undefined;
    const isCategory = (CATEGORIES.has(token.key) && followsName) || (token.key === "port" && next?.kind === "number");
    const isEmptyHead = EMPTY_HEADS.has(token.key) && previous?.role === "term" && next?.role !== "term";
    // "Write migrations" is not "run migrations", and "never send tokens" is not "never use tokens".
    const rivalVerbs = denied ? ["(run)", "(keep)", "(use)"] : ["(run)", "(keep)"];
    const isPlainAction = PLAIN_ACTIONS.has(token.key) && !rivalVerbs.some((verb) => other.byId.has(verb));
    // "Code review" is a kind of review.
    const qualifies = next?.role === "term" && ["code", "file", "team", "time"].includes(token.key) && position === 0;
    if (qualifies || !(isCategory || isEmptyHead || isPlainAction || VAGUE_WORDS.has(token.key))) return undefined;
    spare.add(token);
  }
  return spare;
}

/** Also leaves out a word that is said more often than in `other`. */
function leaveOut(own: ParsedStatement, spare: ReadonlySet<Token>, other: ParsedStatement): ParsedStatement {
  const seen = new Set<string>();
  const isKept = (token: Token): boolean => {
    const isRepeat = token.role === "term" && seen.has(token.key) && !other.byId.has(`${token.key} #2`);
    seen.add(token.key);
    return !isRepeat && !spare.has(token);
  };
  return buildStatement(own.clauses.map((clause) => ({ ...clause, tokens: clause.tokens.filter(isKept) })));
}

/** Both statements without the words that a paraphrase adds or drops freely, if they differ in no others. */
export function dropSpareWords(a: ParsedStatement, b: ParsedStatement): [ParsedStatement, ParsedStatement] | undefined {
  const inA = findSpareWords(a, b);
  const inB = inA && findSpareWords(b, a);
  if (!inA || !inB) return undefined;
  // A word against another word is a difference, unless one of them says next to nothing.
  const saysSomething = (spare: Set<Token>): boolean => [...spare].some(({ key }) => !VAGUE_WORDS.has(key));
  if (saysSomething(inA) && saysSomething(inB)) return undefined;
  const pair: [ParsedStatement, ParsedStatement] = [leaveOut(a, inA, b), leaveOut(b, inB, a)];
  const hasRepeatInOtherClause = [a, b].some(({ terms, byId }) =>
    terms.some(({ token, denied }) => byId.get(token.key)?.denied !== denied),
  );
  return hasRepeatInOtherClause || pair[0].weight < 2 ? undefined : pair;
}
