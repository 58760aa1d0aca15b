import { NUMERIC_KINDS } from "./quantities.js";
import { haveSwappedRoles } from "./roles.js";
import { buildStatement, findUnshared, type Statement, type Term, weigh } from "./statement.js";
import { areOpposites, FRAMES, SCOPES } from "./vocabulary/meanings.js";

/** Two statements, and the terms that each has and the other lacks. */
interface Difference {
  a: Statement;
  b: Statement;
  onlyA: Term[];
  onlyB: Term[];
}

/** Links that introduce the answer to "with what?" or "where?". */
const VALUE_LINKS = new Set(["use", "with", "be", "to", "in", "as"]);
const LONGEST_QUOTE = 60;

const isMeaningful = (term: Term): boolean => !FRAMES.has(term.token.key);
const isScope = (term: Term): boolean => SCOPES.has(term.token.key);
const isDenied = (statement: Statement): boolean => statement.terms.every((term) => term.denied);

function quote(terms: readonly Term[]): string {
  const words = terms.map(({ token }) => (token.weight < 1 ? token.text : ` ${token.text} `));
  return words.join("").replaceAll("  ", " ").trim().slice(0, LONGEST_QUOTE);
}

/** Whether `denier` rules out what `other` asks for. */
function deniesOther(denier: Statement, other: Statement): boolean {
  const denied = denier.terms.filter((term) => term.denied);
  const isAskedFor = (term: Term): boolean => other.byId.get(term.id)?.denied === false;
  if (!denied.some(isAskedFor)) return false;
  const missing = denied.filter((term) => !isAskedFor(term) && isMeaningful(term) && term.id !== "needed");
  const extra = findUnshared(other, denier).filter((term) => !term.denied && isMeaningful(term));
  if (missing.some((term) => !other.byId.has(term.id)) || extra.some(isScope)) return false;
  const context = findUnshared(denier, other).filter((term) => !term.denied);
  if (extra.length > 0 && context.length > 0) return false;
  return weigh(extra) <= other.weight / 3 && !extra.some((term) => qualifiesSharedTerm(term, other, denier));
}

/** The "refresh" of "refresh tokens", when the other statement speaks of tokens too. */
function qualifiesSharedTerm(term: Term, own: Statement, other: Statement): boolean {
  const next = own.sequence[term.position + 1];
  if (next?.token.key === "of" || term.link === "for") return true;
  return next?.token.role === "term" && !next.token.kind && isMeaningful(next) && other.byId.has(next.id);
}

function areRivals(x: Term, y: Term): boolean {
  const [kind, other] = [x.token.kind, y.token.kind];
  if (!kind || !other) return false;
  return kind === other || (NUMERIC_KINDS.has(kind) && NUMERIC_KINDS.has(other) && [kind, other].includes("number"));
}

/** The "Redis" of "Redis runs in Docker": a different one makes a different rule. */
function isSubject(term: Term, { terms, sequence }: Statement): boolean {
  if (term.link === "topic" || term.link === "subject" || term.link === "for") return true;
  const isName = term.token.isName || term.token.kind === "weekday";
  return isName && term === sequence[0] && terms.length > 1;
}

/** One value of a kind against another, with little else changed. */
function findChangedValue({ a, b, onlyA, onlyB }: Difference): string | undefined {
  const hasRivalIn = (terms: Term[]): ((term: Term) => boolean) => {
    const oneOfEachKind = [...new Map(terms.map((term) => [term.token.kind, term])).values()];
    return (term) => oneOfEachKind.some((other) => areRivals(term, other));
  };
  const [valuesA, valuesB] = [onlyA.filter(hasRivalIn(onlyB)), onlyB.filter(hasRivalIn(onlyA))];
  if (valuesA.length === 0) return undefined;
  if (valuesA.some((term) => isSubject(term, a)) && valuesB.some((term) => isSubject(term, b))) return undefined;
  const [wordsA, wordsB] = [onlyA, onlyB].map((terms) =>
    terms.filter((term) => !term.token.kind && isMeaningful(term)),
  ) as [Term[], Term[]];
  if (wordsA.some(isScope) || wordsB.some(isScope)) return undefined;
  if (wordsA.some((term) => qualifiesSharedTerm(term, a, b))) return undefined;
  if (wordsB.some((term) => qualifiesSharedTerm(term, b, a))) return undefined;
  const shared = a.weight - weigh(onlyA);
  // Words on both sides name two attributes ("archived" and "deleted"); on one side they only spell one out.
  if (wordsA.length > 0 && wordsB.length > 0) return undefined;
  if (weigh(wordsA) + weigh(wordsB) > shared) return undefined;
  return `the value differs: ${quote(valuesA)} against ${quote(valuesB)}`;
}

const isUnbroken = (terms: Term[]): boolean => terms.every((term, at) => term.position - at === terms[0]?.position);

/** The same sentence with one phrase replaced, by its opposite or by another name. */
function findReplacement({ a, b, onlyA, onlyB }: Difference): string | undefined {
  const [restA, restB] = [onlyA.filter(isMeaningful), onlyB.filter(isMeaningful)];
  const [x, y] = onlyA.length === 1 && onlyB.length === 1 ? [onlyA[0], onlyB[0]] : [restA[0], restB[0]];
  if (!x || !y || a.terms.length === onlyA.length) return undefined;
  if (restA.length <= 1 && restB.length <= 1 && areOpposites(x.token.key, y.token.key)) {
    const namesSubject = x.position === 0 && y.position === 0 && !/able$/.test(x.id) && qualifiesSharedTerm(x, a, b);
    const areBounds = ["max", "min"].includes(x.id) && !a.terms.some((term) => term.token.kind);
    return namesSubject || areBounds ? undefined : `they say the opposite: ${quote([x])} against ${quote([y])}`;
  }
  const isValue = (terms: Term[], own: Statement, other: Statement): boolean => {
    const last = terms.at(-1);
    if (!last || weigh(terms) > 3 || !isUnbroken(terms) || terms.some(isScope) || isSubject(last, own)) return false;
    const isUsed = last.link === "object" && own.sequence[last.position + 2]?.token.key === "use";
    if (terms.some((term) => term.token.isName)) return isUsed || VALUE_LINKS.has(last.link ?? "");
    return (
      (last.link === "use" || last.link === "with" || last.link === "as") && !qualifiesSharedTerm(last, own, other)
    );
  };
  const areComparable = [...restA, ...restB].every((term) => !NUMERIC_KINDS.has(term.token.kind ?? ""));
  if (!areComparable || !isValue(restA, a, b) || !isValue(restB, b, a)) return undefined;
  return `the value differs: ${quote(restA)} against ${quote(restB)}`;
}

function findDirectConflict(a: Statement, b: Statement): string | undefined {
  if (deniesOther(a, b) || deniesOther(b, a)) return "one is negated";
  const difference = { a, b, onlyA: findUnshared(a, b), onlyB: findUnshared(b, a) };
  const { onlyA, onlyB } = difference;
  if (a.terms.some((term) => b.byId.get(term.id)?.denied === !term.denied)) return undefined;
  if (onlyA.length + onlyB.length === 0) return haveSwappedRoles(a, b) ? "the roles are swapped" : undefined;
  const odd = onlyA.length + onlyB.length === 1 ? (onlyA[0] ?? onlyB[0]) : undefined;
  if (odd && a.weight + b.weight > 2 && ["not", "without", "optional", "disable", "skip"].includes(odd.id))
    return "one is negated";
  // Two bans can both hold, unless they set one limit twice.
  if (isDenied(a) && isDenied(b) && !onlyA.some((term) => NUMERIC_KINDS.has(term.token.kind ?? ""))) return undefined;
  return findChangedValue(difference) ?? findReplacement(difference);
}

/** The rule itself, without reasons, rejected alternatives and afterthoughts. */
function findCore(statement: Statement): Statement {
  const { clauses } = statement;
  if (clauses.length < 2) return statement;
  const start = clauses.findIndex((clause) => clause.type === "main");
  const core = clauses.filter(({ type }, at) => {
    const resumes = type === "main" && clauses[at - 1]?.type === "rejected";
    return at === start || type === "condition" || resumes;
  });
  return core.length === clauses.length ? statement : buildStatement(core);
}

/** Why the two cannot both hold, or nothing if they can. */
export function findConflict(a: Statement, b: Statement): string | undefined {
  const direct = findDirectConflict(a, b);
  if (direct) return direct;
  const [coreA, coreB] = [findCore(a), findCore(b)];
  return coreA === a && coreB === b ? undefined : findDirectConflict(coreA, coreB);
}
