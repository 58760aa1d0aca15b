import type { Clause } from "./clauses.js";
import { LIMIT_WORDS, SCOPES } from "./meanings.js";
import { haveClashingLinks, haveMovedModifier, haveSwappedRoles } from "./roles.js";
import { dropSpareWords } from "./spare-words.js";
import { buildStatement, type ParsedStatement, type Term } from "./statement.js";

const LIGHT_VERBS = ["use", "run", "keep", "have", "need", "get", "add"];
/** "Needs a review" and "has a review" can be one rule; "run the script" and "keep the script" cannot. */
const CLOSE_VERBS = new Set([
  "have need",
  "use need",
  "use run",
  "use have",
  "need run",
  "add need",
  "add have",
  "get have",
]);

function haveDifferentVerbs(a: ParsedStatement, b: ParsedStatement): boolean {
  const onlyIn = (one: ParsedStatement, other: ParsedStatement): string[] =>
    LIGHT_VERBS.filter((verb) => one.byId.has(`(${verb})`) && !other.byId.has(`(${verb})`));
  // "Use Redis for sessions" is "keep sessions in Redis".
  const namesPurpose = (statement: ParsedStatement): boolean =>
    statement.byId.has("(use)") && statement.byId.has("(for)");
  if ((namesPurpose(a) && b.byId.has("(keep)")) || (namesPurpose(b) && a.byId.has("(keep)"))) return false;
  const inB = onlyIn(b, a);
  return onlyIn(a, b).some((x) => inB.some((y) => !CLOSE_VERBS.has(`${x} ${y}`) && !CLOSE_VERBS.has(`${y} ${x}`)));
}

/** "A if B" is not "B if A", and neither is "A because B". */
function playSamePart(term: Term, twin: Term | undefined): boolean {
  if (twin?.denied !== term.denied) return false;
  return term.part === twin.part || [term.part, twin.part].every((part) => part !== "condition" && part !== "reason");
}

/** Every term must be matched: one unexplained word may be the qualifier that makes it another rule. */
function haveSameTerms(a: ParsedStatement, b: ParsedStatement): boolean {
  if (a.terms.length === 0 || a.terms.length !== b.terms.length) return false;
  if (!a.terms.every((term) => playSamePart(term, b.byId.get(term.id)))) return false;
  return !haveSwappedRoles(a, b) && !haveMovedModifier(a, b) && !haveClashingLinks(a, b) && !haveDifferentVerbs(a, b);
}

export function saySame(a: ParsedStatement, b: ParsedStatement): boolean {
  if (haveSameTerms(a, b)) return true;
  const bare = dropSpareWords(a, b);
  return bare !== undefined && haveSameTerms(...bare);
}

/** Whether a clause can be left out without changing what the others say. */
function isAside({ type, tokens, denied, announcesChange }: Clause): boolean {
  if (type === "reason") return true;
  if (type === "condition" || type === "exception" || announcesChange) return false;
  const [first] = tokens;
  if (first?.role === "link" && first.key !== "use" && first.key !== "be") return false;
  if (tokens.some((token) => LIMIT_WORDS.has(token.key) || SCOPES.has(token.key) || token.key === "not")) return false;
  // A bare fragment, as in "retry twice (uploads)", is a qualifier.
  return denied || tokens.length > 2 || first?.key === "use";
}

/** Whether `longer` is `shorter` plus a reason, a rejected alternative or a further clause. */
export function elaborates(longer: ParsedStatement, shorter: ParsedStatement): boolean {
  if (longer.clauses.length < 2 || longer.terms.length <= shorter.terms.length) return false;
  const known = new Set(shorter.terms.map((term) => term.token.key));
  const opening = longer.clauses.find((clause) => clause.type === "main");
  const kept = longer.clauses.filter(
    (clause) =>
      clause === opening ||
      !isAside(clause) ||
      clause.tokens.every((token) => token.role === "link" || known.has(token.key)),
  );
  return kept.length < longer.clauses.length && saySame(buildStatement(kept), shorter);
}
