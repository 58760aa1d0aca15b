import { NUMERIC_KINDS } from "./quantities.js";
import type { Statement, Term } from "./statement.js";
import { RELATIONS } from "./vocabulary/meanings.js";

/** Links that cannot stand for each other: "to the admin" is not "by the admin". */
const CLASHING_LINKS = new Set([
  "to by",
  "to with",
  "to for",
  "to of",
  "to object",
  "to subject",
  "to as",
  "for by",
  "for with",
  "for as",
  "in by",
  "in as",
  "subject object",
]);

const isTerm = (term: Term | undefined): term is Term => term?.token.role === "term";

const isEnglishWord = ({ token }: Term): boolean => !token.kind && token.text < "ぁ" && !RELATIONS.has(token.key);

const isQuantity = ({ token }: Term): boolean => NUMERIC_KINDS.has(token.kind ?? "");

/** An adverb, or a statement's only quantity, means the same wherever it stands. */
function movesFreely(term: Term, { terms }: Statement): boolean {
  if (term.token.kind === "duration" || term.token.kind === "size") return terms.filter(isQuantity).length === 1;
  return ["direct", "manual", "auto"].includes(term.token.key) || term.token.kind === "period";
}

/** "Formatted with Black" names the doer last, so its reverse, "Black formats", means the same. */
function isInstrumentPassive({ sequence }: Statement, term: Term): boolean {
  return sequence[term.position - 1]?.token.key === "be" && sequence[term.position + 1]?.token.key === "with";
}

/**
 * Moving a phrase keeps the meaning; exchanging two around a third does not ("A calls B", "from A to B").
 * Only an exchange leaves three words in reverse order.
 */
function hasExchange(a: Statement, b: Statement): boolean {
  const positions = a.sequence.flatMap((term) => {
    const twin = b.byId.get(term.id);
    if (!twin || movesFreely(term, a)) return [];
    return isInstrumentPassive(a, term) === isInstrumentPassive(b, twin) ? twin.position : [];
  });
  let highest = -1;
  let highestOvertaken = -1;
  for (const position of positions) {
    if (position < highestOvertaken) return true;
    if (position < highest) highestOvertaken = position;
    else highest = position;
  }
  return false;
}

function findObject({ sequence }: Statement, { token, position }: Term): string | undefined {
  const step = token.text < "ぁ" || token.text === "从" ? 1 : -1;
  return [sequence[position + step], sequence[position + 2 * step]].find(isTerm)?.id;
}

/** Whether words that both statements use have changed places around a verb or a preposition. */
export function haveSwappedRoles(a: Statement, b: Statement): boolean {
  return (
    hasExchange(a, b) ||
    a.terms.some((term) => {
      const twin = b.byId.get(term.id);
      return twin && RELATIONS.has(term.token.key) && findObject(a, term) !== findObject(b, twin);
    })
  );
}

/** A "test database" is not a "database test", and "slow tests on runners" are not "tests on slow runners". */
export function haveMovedModifier(a: Statement, b: Statement): boolean {
  return a.terms.some((term) => {
    const [next, twin] = [a.sequence[term.position + 1], b.byId.get(term.id)];
    if (!twin || !isTerm(next)) return false;
    if (movesFreely(term, a) || movesFreely(next, a)) return false;
    // "Retried 3 times" is "3 retries".
    if (next.id === b.sequence[twin.position - 1]?.id) return !isQuantity(term) && !isQuantity(next);
    const twinNext = b.sequence[twin.position + 1];
    return (
      isTerm(twinNext) &&
      twinNext.id !== next.id &&
      !movesFreely(twinNext, b) &&
      [term, next, twinNext].every(isEnglishWord)
    );
  });
}

function touchesLink({ sequence }: Statement, { position, link }: Term): boolean {
  return sequence[position - 1]?.token.key === link || sequence[position + 1]?.token.key === link;
}

export function haveClashingLinks(a: Statement, b: Statement): boolean {
  return a.terms.some((term) => {
    const twin = b.byId.get(term.id);
    if (!term.link || !twin?.link || term.link === twin.link || !touchesLink(a, term) || !touchesLink(b, twin))
      return false;
    // "Raised to 5" and "raised by 5" differ, but any other link may introduce a value.
    if (term.token.kind && term.link !== "by" && twin.link !== "by") return false;
    return CLASHING_LINKS.has(`${term.link} ${twin.link}`) || CLASHING_LINKS.has(`${twin.link} ${term.link}`);
  });
}
