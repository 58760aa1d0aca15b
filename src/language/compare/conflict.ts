import { findChangedValue, isNumeric } from "./changed-value.js";
import { isMeaningful, isQualifier, quoteTerms, type Side, takeSide, weigh } from "./difference.js";
import { areOpposites, CHANGES, VAGUE_WORDS } from "./meanings.js";
import { haveSwappedRoles } from "./roles.js";
import { buildStatement, type ParsedStatement, type Term } from "./statement.js";

/** Adding one of these to a statement reverses it. */
const REVERSALS = new Set(["not", "without", "optional", "disable", "skip"]);

const isBan = (statement: ParsedStatement): boolean => statement.terms.every((term) => term.denied);

/** Whether one side rules out what the other asks for. */
function deniesOther(denier: Side, asker: Side): boolean {
  const isAskedFor = (term: Term): boolean => term.denied && denier.other.byId.get(term.id)?.denied === false;
  if (!denier.own.terms.some(isAskedFor)) return false;
  const deniesMore = (term: Term): boolean =>
    term.denied && term.id !== "needed" && (isMeaningful(term) || CHANGES.has(term.id));
  if (denier.unshared.some(deniesMore)) return false;
  const extra = asker.unshared.filter((term) => !term.denied && isMeaningful(term));
  if (weigh(extra) > asker.own.weight / 6 && denier.unshared.some((term) => !term.denied && isMeaningful(term)))
    return false;
  return weigh(extra) <= asker.own.weight / 3 && !extra.some((term) => isQualifier(term, asker));
}

function findOddOne({ unshared }: Side): Term | undefined {
  const candidates =
    unshared.length > 1 ? unshared.filter((term) => isMeaningful(term) && !VAGUE_WORDS.has(term.id)) : unshared;
  return candidates.length === 1 ? candidates[0] : undefined;
}

/** The same sentence with one word turned into its opposite. */
function findOpposite(a: Side, b: Side): string | undefined {
  const [x, y] = [findOddOne(a), findOddOne(b)];
  if (!x || !y || !areOpposites(x.token.key, y.token.key)) return undefined;
  // "Public APIs are versioned" and "private APIs are versioned" have two subjects.
  const isAdjective = !["enable", "disable", "increase", "decrease"].includes(x.id);
  if (isAdjective && x.position === 0 && isQualifier(x, a) && a.own.terms.length > 2) return undefined;
  return `they say the opposite: ${quoteTerms([x])} against ${quoteTerms([y])}`;
}

/** Another subject usually makes another rule, but a thing has only one owner. */
function findOtherOwner(a: Side, b: Side): string | undefined {
  const namesOwner = ({ own, unshared }: Side): boolean => {
    const verb = own.sequence.find(({ token }) => token.key === "own" || token.text === "负责");
    if (!verb || verb === own.sequence.at(-1)) return false;
    return unshared.length > 0 && unshared.every((term) => term.position < verb.position);
  };
  if (!namesOwner(a) || !namesOwner(b)) return undefined;
  return `the owner differs: ${quoteTerms(a.unshared)} against ${quoteTerms(b.unshared)}`;
}

function findDirectConflict(first: ParsedStatement, second: ParsedStatement): string | undefined {
  const [a, b] = [takeSide(first, second), takeSide(second, first)];
  if (deniesOther(a, b) || deniesOther(b, a)) return "one is negated";
  if (first.terms.some((term) => second.byId.get(term.id)?.denied === !term.denied)) return undefined;
  const unshared = a.unshared.concat(b.unshared);
  if (unshared.length === 0) {
    const haveSameLinks =
      first.byId.size === second.byId.size && first.sequence.every((term) => second.byId.has(term.id));
    return haveSameLinks && haveSwappedRoles(first, second) ? "the roles are swapped" : undefined;
  }
  if (unshared.length === 1) return REVERSALS.has(unshared[0]?.id ?? "") ? "one is negated" : undefined;
  // Two bans can both hold, unless they set one limit twice.
  if (isBan(first) && isBan(second) && !a.unshared.some(isNumeric)) return undefined;
  return findOpposite(a, b) ?? findOtherOwner(a, b) ?? findChangedValue(a, b);
}

/** The rule itself, without reasons, rejected alternatives and afterthoughts. */
function findCore(statement: ParsedStatement): ParsedStatement {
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
export function findConflict(a: ParsedStatement, b: ParsedStatement): string | undefined {
  const direct = findDirectConflict(a, b);
  if (direct) return direct;
  const [coreA, coreB] = [findCore(a), findCore(b)];
  return coreA === a && coreB === b ? undefined : findDirectConflict(coreA, coreB);
}
