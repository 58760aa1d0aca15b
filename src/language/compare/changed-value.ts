import { isMeaningful, isQualifier, isScope, quoteTerms, type Side, weigh } from "./difference.js";
import { areOpposites, BOUNDS, CHANGES, INCLUSIVE, LIFETIMES } from "./meanings.js";
import { NUMERIC_KINDS } from "./quantities.js";
import { STORES } from "./rivals.js";
import type { ParsedStatement, Term } from "./statement.js";

/** The links that introduce a value, and the question that each answers. */
const QUESTIONS: Record<string, string> = {
  use: "how",
  with: "how",
  object: "how",
  to: "where",
  in: "where",
  be: "what",
  as: "what",
};
/** Verbs that are links, yet name an attribute when the other statement has a verb of its own. */
const ATTRIBUTE_VERBS = ["(keep)", "(run)", "(need)"];
const LONGEST_NAME = 3;

export const isNumeric = (term: Term): boolean => NUMERIC_KINDS.has(term.token.kind ?? "");
const isUnbroken = (terms: Term[]): boolean => terms.every((term, at) => term.position - at === terms[0]?.position);

/** "Now", "moved" and "改成" say that an earlier value is being replaced, so the wording may differ more. */
function announcesChange({ own }: Side): boolean {
  const isCue = ({ token }: Term): boolean =>
    CHANGES.has(token.key) || (token.role === "link" && /^[改换调切迁升]/.test(token.text));
  return own.clauses.some((clause) => clause.announcesChange) || own.sequence.some(isCue);
}

/** The "Redis" of "Redis runs in Docker": a different one makes a different rule. */
function isSubject(term: Term, { sequence, byId }: ParsedStatement): boolean {
  if (isNumeric(term)) return term.link === "topic";
  if (term.token.kind === "programming-language" && term.link === "in") return !byId.has("write");
  if (term.link === "topic" || term.link === "subject" || term.link === "for") return true;
  const announcesRole = sequence[1]?.token.key === "be" && sequence[2]?.token.key === "default";
  return term === sequence[0] && term.token.isName && !announcesRole;
}

/** The values that the other side answers with another of their kind. A bare number answers any quantity. */
function findRivalled({ unshared }: Side, other: Side): Term[] {
  const kinds = other.unshared.map((term) => term.token.kind);
  const distinctKinds = [...new Set(kinds)];
  const answersNumber = other.unshared.some(isNumeric);
  return unshared.filter((term) => {
    const { kind } = term.token;
    if (kind === undefined) return false;
    return (
      distinctKinds.includes(kind) ||
      (kind === "number" ? answersNumber : isNumeric(term) && distinctKinds.includes("number"))
    );
  });
}

function isInValuePlace(term: Term, { sequence }: ParsedStatement): boolean {
  if (term.link === "object") return sequence[term.position + 2]?.token.key === "use";
  return (term.link ?? "") in QUESTIONS || sequence[term.position - 1]?.token.key === "from";
}

/** A short phrase that stands where a value would, such as a tool that no vocabulary knows. */
function findChoice(side: Side): Term[] {
  const phrase = side.unshared.filter((term) => isMeaningful(term) && isInValuePlace(term, side.own));
  const names = phrase.filter((term) => term.token.isName);
  const choice = names.length === 0 || (isUnbroken(phrase) && names[0] === phrase[0]) ? phrase : names;
  const isPlausible = weigh(choice) <= LONGEST_NAME && isUnbroken(choice);
  return isPlausible && !choice.some((term) => isScope(term) || isNumeric(term)) ? choice : [];
}

/** Ordinary words are a choice only as the means of doing something: "signed with keys". */
function isMeans(choice: Term[], side: Side): boolean {
  const last = choice.at(-1);
  if (!last || isQualifier(last, side)) return false;
  return last.link === "with" || last.link === "as" || (last.link === "use" && side.own.byId.has("(for)"));
}

function findChoices(a: Side, b: Side): [Term[], Term[]] {
  const shared = a.own.weight - weigh(a.unshared);
  const [x, y] = [findChoice(a), findChoice(b)];
  const names = [x, y].filter((choice) => choice.some((term) => term.token.isName)).length;
  const areAlike = names === 2 || (names === 1 && x[0]?.link === y[0]?.link) || (isMeans(x, a) && isMeans(y, b));
  // "The app uses A" and "the app uses B" can both hold; with a purpose or a place they compete.
  const hasPurpose =
    shared >= 2 || a.own.sequence[0]?.token.key === "use" || x[0]?.link !== "use" || y[0]?.link !== "use";
  const areOtherKinds = x[0]?.token.kind !== undefined && y[0]?.token.kind !== undefined;
  const questions = [x, y].map((choice) => QUESTIONS[choice[0]?.link ?? ""]);
  const differInNothingElse = weigh([...a.unshared, ...b.unshared].filter(isMeaningful)) === weigh([...x, ...y]);
  const hasOneVerb = questions.includes("what") || announcesChange(a) || announcesChange(b);
  const answerOneQuestion = questions[0] === questions[1] || (differInNothingElse && hasOneVerb);
  return areAlike && answerOneQuestion && hasPurpose && shared > 0 && !areOtherKinds ? [x, y] : [[], []];
}

/** What is left of a side beside its values, or nothing if that shows it to be about something else. */
function findOtherWords(side: Side, values: Term[]): Term[] | undefined {
  const chosen = new Set(values);
  const words = side.unshared.filter((term) => {
    if (chosen.has(term) || !isMeaningful(term) || (term.token.kind && !term.token.isName)) return false;
    if (LIFETIMES.has(term.id) && values[0]?.token.kind === "duration") return false;
    const bound = BOUNDS.get(term.id);
    if (bound && values.every(isNumeric) && side.other.terms.every(({ id }) => (BOUNDS.get(id) ?? bound) === bound))
      return false;
    // A repeated word, as in "formatted with ruff format", adds nothing.
    return !side.other.byId.has(term.token.key);
  });
  const countsOtherThing = (term: Term): boolean => {
    const number = side.own.sequence[term.position - 1];
    return (
      number?.token.kind === "number" &&
      chosen.has(number) &&
      !side.other.terms.some((other) => other.token.kind === "number")
    );
  };
  const isOtherMatter =
    words.some((term) => isQualifier(term, side)) || (words[0] !== undefined && countsOtherThing(words[0]));
  return isOtherMatter ? undefined : words;
}

/** Whether a side has a verb of its own where the other has "keep", "run" or "need". */
function hasOtherVerb({ own, other }: Side, words: Term[]): boolean {
  const hasLightVerb = ({ byId }: ParsedStatement): boolean => ATTRIBUTE_VERBS.some((verb) => byId.has(verb));
  return words.length > 0 && !hasLightVerb(own) && hasLightVerb(other);
}

/** Words on one side only spell the attribute out; words in one place on both sides name two attributes. */
function nameOneAttribute(a: Side, wordsA: Term[], b: Side, wordsB: Term[]): boolean {
  const shared = a.own.weight - weigh(a.unshared);
  const extra = weigh(wordsA) + weigh(wordsB);
  const isUpdate = announcesChange(a) || announcesChange(b);
  const [x, y] = [wordsA[0], wordsB[0]];
  if (!x || !y) return extra <= shared && (isUpdate || !(hasOtherVerb(a, wordsA) || hasOtherVerb(b, wordsB)));
  const follow = ({ own }: Side, word: Term): string | undefined => own.terms[own.terms.indexOf(word) - 1]?.id;
  if (areOpposites(x.token.key, y.token.key) || follow(a, x) === follow(b, y)) return false;
  return extra <= (isUpdate ? shared : shared / 2);
}

/** Whether a value is one of several: "Node 20 is supported", "the export accepts CSV". */
function isOneOfMany({ own }: Side, values: Term[]): boolean {
  if (!own.terms.some(({ id }) => INCLUSIVE.has(id)) || ["only", "min", "max"].some((id) => own.byId.has(id)))
    return false;
  const isVersion = ({ token, position }: Term): boolean =>
    token.kind === "number" &&
    (own.sequence[position - 1]?.token.isName === true || own.sequence[position + 1]?.token.key === "be");
  return values.every((value) => value.token.isName || isVersion(value));
}

/** "The backend uses Postgres" and "the backend uses Redis" name no job for the two to compete for. */
function haveOtherJobs(a: Side, [x]: Term[], b: Side, [y]: Term[]): boolean {
  if (x?.token.kind !== "datastore" || y?.token.kind !== "datastore") return false;
  const namesNoJob = ({ own }: Side, { link }: Term): boolean => link === "use" && !own.byId.has("(for)");
  const findJob = ({ token }: Term): number =>
    STORES.findIndex((names) => names.includes(token.key.split(":")[1] ?? ""));
  return namesNoJob(a, x) && namesNoJob(b, y) && findJob(x) !== findJob(y);
}

/** In "v1 returns XML" and "tests in web/ use Jest", one value picks the subject of the other. */
function picksSubject(values: Term[]): boolean {
  const isPath = ({ token }: Term): boolean => token.kind === "path";
  return (
    values.some((term) => isNumeric(term) || isPath(term)) && values.some((term) => term.token.isName && !isPath(term))
  );
}

/** One value against another, with little else changed. */
export function findChangedValue(a: Side, b: Side): string | undefined {
  const rivalled = findRivalled(a, b);
  const [x, y] = rivalled.length > 0 ? [rivalled, findRivalled(b, a)] : findChoices(a, b);
  if (x.length === 0 || y.length === 0) return undefined;
  if (x.some((term) => isSubject(term, a.own)) && y.some((term) => isSubject(term, b.own))) return undefined;
  if (picksSubject(x)) return undefined;
  const canBothHold = (isOneOfMany(a, x) && isOneOfMany(b, y)) || haveOtherJobs(a, x, b, y);
  if (canBothHold && !announcesChange(a) && !announcesChange(b)) return undefined;
  const [wordsA, wordsB] = [findOtherWords(a, x), findOtherWords(b, y)];
  if (!wordsA || !wordsB || !nameOneAttribute(a, wordsA, b, wordsB)) return undefined;
  return `the value differs: ${quoteTerms(x)} against ${quoteTerms(y)}`;
}
