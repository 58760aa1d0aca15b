import { ACTIONS, RELATIONS } from "./meanings.js";
import { NUMERIC_KINDS } from "./quantities.js";
import type { ParsedStatement, Term } from "./statement.js";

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

const NOUN_OR_VERB = new Set(["test", "build", "log", "config", "cach", "doc", "updat", "monitor", "audit", "schedul"]);

const isTerm = (term: Term | undefined): term is Term => term?.token.role === "term";

const isEnglishWord = ({ token }: Term): boolean => !token.kind && token.text < "ぁ" && !RELATIONS.has(token.key);

const isQuantity = ({ token }: Term): boolean => NUMERIC_KINDS.has(token.kind ?? "");

/** An adverb, or a statement's only quantity, means the same wherever it stands. */
function movesFreely(term: Term, { terms }: ParsedStatement): boolean {
  if (term.token.kind === "duration" || term.token.kind === "size") return terms.filter(isQuantity).length === 1;
  return ["direct", "manual", "auto"].includes(term.token.key) || term.token.kind === "period";
}

/** The means of doing something may come first or last: "use Zod to validate", "validate with Zod". */
function isMeans({ link, position }: Term, { sequence }: ParsedStatement): boolean {
  return (link === "use" || link === "with") && sequence[position - 1]?.token.key === link;
}

/** A verb and its object change places when the verb is made a noun: "validate requests", "request validation". */
function isVerbMadeNoun({ token }: Term, twin: Term | undefined): boolean {
  if (token.text >= "ぁ") return ACTIONS.has(token.key);
  const spellings = [token.text.toLowerCase(), twin?.token.text.toLowerCase() ?? ""];
  return spellings[0] !== spellings[1] && spellings.some((word) => /(?:ion|ment|ing|ed)s?$/.test(word));
}

/** "Formatted with Black" names the doer last, so its reverse, "Black formats", means the same. */
function isInstrumentPassive({ sequence }: ParsedStatement, term: Term): boolean {
  return sequence[term.position - 1]?.token.key === "be" && sequence[term.position + 1]?.token.key === "with";
}

/**
 * Moving a phrase keeps the meaning; exchanging two around a third does not ("A calls B", "from A to B").
 * Only an exchange leaves three words in reverse order.
 */
function hasExchange(a: ParsedStatement, b: ParsedStatement): boolean {
  const positions = a.sequence.flatMap((term) => {
    const twin = b.byId.get(term.id);
    if (!twin || movesFreely(term, a) || (term.link !== twin.link && isMeans(term, a) && isMeans(twin, b))) return [];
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

function findObject({ sequence }: ParsedStatement, { token, position }: Term): string | undefined {
  const step = token.text < "ぁ" || token.text === "从" ? 1 : -1;
  const near = [sequence[position + step], sequence[position + 2 * step]].filter(isTerm);
  // "合并代码前" and "代码合并前" are both before merging.
  return (near.find((term) => step < 0 && ACTIONS.has(term.id)) ?? near[0])?.id;
}

/** Whether words that both statements use have changed places around a verb or a preposition. */
export function haveSwappedRoles(a: ParsedStatement, b: ParsedStatement): boolean {
  return (
    hasExchange(a, b) ||
    a.terms.some((term) => {
      const twin = b.byId.get(term.id);
      return twin && RELATIONS.has(term.token.key) && findObject(a, term) !== findObject(b, twin);
    })
  );
}

/** A "test database" is not a "database test", and "slow tests on runners" are not "tests on slow runners". */
export function haveMovedModifier(a: ParsedStatement, b: ParsedStatement): boolean {
  return a.terms.some((term) => {
    const [next, twin] = [a.sequence[term.position + 1], b.byId.get(term.id)];
    if (!twin || !isTerm(next)) return false;
    if (movesFreely(term, a) || movesFreely(next, a)) return false;
    // "Retried 3 times" is "3 retries".
    if (next.id === b.sequence[twin.position - 1]?.id) {
      if (isQuantity(term) || isQuantity(next)) return false;
      // "Test the migration" is not "migrate the tests".
      const isVerbOf = (verb: Term, object: Term): boolean =>
        isVerbMadeNoun(verb, b.byId.get(verb.id)) && !ACTIONS.has(object.id) && !NOUN_OR_VERB.has(object.id);
      return !isVerbOf(term, next) && !isVerbOf(next, term);
    }
    const twinNext = b.sequence[twin.position + 1];
    return (
      isTerm(twinNext) &&
      twinNext.id !== next.id &&
      !movesFreely(twinNext, b) &&
      [term, next, twinNext].every(isEnglishWord)
    );
  });
}

function touchesLink({ sequence }: ParsedStatement, { position, link }: Term): boolean {
  return sequence[position - 1]?.token.key === link || sequence[position + 1]?.token.key === link;
}

export function haveClashingLinks(a: ParsedStatement, b: ParsedStatement): boolean {
  return a.terms.some((term) => {
    const twin = b.byId.get(term.id);
    if (!term.link || !twin?.link || term.link === twin.link || !touchesLink(a, term) || !touchesLink(b, twin))
      return false;
    // "Raised to 5" and "raised by 5" differ, but any other link may introduce a value.
    if (term.token.kind && term.link !== "by" && twin.link !== "by") return false;
    if (a.byId.has("(keep)") && b.byId.has("(keep)") && [term.link, twin.link].sort().join() === "as,in") return false;
    return CLASHING_LINKS.has(`${term.link} ${twin.link}`) || CLASHING_LINKS.has(`${twin.link} ${term.link}`);
  });
}
