import type { Clause } from "./clauses.js";
import { type Language, matchText } from "./language.js";
import type { Statement } from "./statement.js";

/** A reason to keep a clause. */
export type Signal = Pick<Statement, "type" | "confidence" | "importance" | "why">;

function defineSignal(type: Signal["type"], confidence: number, importance: number, why: string): Signal {
  return { type, confidence, importance, why };
}

export const SIGNALS = {
  rule: defineSignal("principle", 0.9, 0.9, "The user stated a standing rule"),
  decision: defineSignal("decision", 0.85, 0.8, "The user recorded a decision"),
  memo: defineSignal("fact", 0.8, 0.7, "The user asked for this to be remembered"),
  lesson: defineSignal("learning", 0.78, 0.7, "The user explained a problem's cause or fix"),
  convention: defineSignal("principle", 0.75, 0.7, "The user described how the team works"),
  procedure: defineSignal("procedure", 0.72, 0.6, "The user described a procedure"),
  correction: defineSignal("fact", 0.7, 0.7, "The user corrected the assistant"),
  taste: defineSignal("preference", 0.7, 0.5, "The user stated a personal preference"),
  privateLife: defineSignal("fact", 0.6, 0.4, "The user shared something personal"),
  fact: defineSignal("fact", 0.6, 0.6, "The user described how the project is"),
  hint: defineSignal("fact", 0.35, 0.3, "The user may have described how the project is"),
};

/** Identifiers, paths, acronyms, and Latin words within CJK text. */
const TECHNICAL = /_|\w[./:=]\w|\w\/|[a-z][A-Z]|[A-Z]{2}|[a-z]-[a-z]|[a-z] ?[\u3040-\ud7af]|[\u3040-\ud7af] ?[A-Za-z]/;
const NUMBER_OR_NAME = /\d|\s[A-Z][a-z]/;
/** How many characters of a clause count as its opening. */
const OPENING = 12;
const WIDE_CHARACTER = /[\u3040-\ud7af]/g;
const PRONOUN_SUBJECT = matchText(
  "^(?:it|it's|that|that's|they|there|you|we)\\b, ^[它这那], ^[こそあ]れ, ^[이그저][거건게]",
);

/** A length that is comparable between scripts: roughly, English words. */
export function countWords(text: string): number {
  return (text.match(WIDE_CHARACTER)?.length ?? 0) / 2 + (text.match(/[\w'./-]+/g)?.length ?? 0);
}

export function isTechnical(text: string): boolean {
  return TECHNICAL.test(text);
}

export function isSpecific(text: string): boolean {
  return TECHNICAL.test(text) || NUMBER_OR_NAME.test(text);
}

export function isRequest({ view, main }: Clause, language: Language): boolean {
  return language.request.test(main ?? view);
}

/** Whether a text names a part of the project or something technical, which a remark about a person does not. */
export function isAboutWork(text: string, language: Language): boolean {
  return TECHNICAL.test(text) || language.system.test(text);
}

/** A plain statement has no cue word, so it takes several marks of a lasting truth to keep it. */
function weighFact(view: string, sentence: string, language: Language): Signal | undefined {
  if (PRONOUN_SUBJECT.test(view) || language.individual.test(view) || language.symptom.test(view)) return undefined;
  const predicate = language.fact.test(view) ? 2 : Number(language.declarative.test(view));
  if (predicate === 0) return undefined;
  const isGeneric = language.generic.test(sentence);
  const words = countWords(sentence);
  const marks = [isSpecific(sentence), language.system.test(sentence), isGeneric, isGeneric && words >= 7];
  const weight = predicate * 1.5 + marks.filter(Boolean).length;
  if (weight >= 4 && words >= 4) return SIGNALS.fact;
  // A bare description that names a thing and sets it against another, or says what follows from it.
  if (isTechnical(sentence) && language.consequence.test(sentence) && words >= 7) return SIGNALS.fact;
  return weight >= 3 ? SIGNALS.hint : undefined;
}

/** The strongest reason to keep a clause of `sentence` as knowledge about the work. */
export function findSignal(clause: Clause, sentence: string, language: Language): Signal | undefined {
  const { view, lead } = clause;
  const has = (cue: keyof Language): boolean => language[cue].test(view);
  const isImperative = isRequest(clause, language);
  const isConcrete = isSpecific(sentence) || language.system.test(sentence);
  const isAnecdote = language.individual.test(sentence) && !isSpecific(sentence) && !language.team.test(sentence);
  // "Write a function that must never throw" holds a rule's words, but in what it orders.
  const isTask = has("task") && !language.rule.test(view.slice(0, OPENING));
  if (isTask) return undefined;
  if (has("rule")) return view.search(language.deictic) === 0 ? undefined : SIGNALS.rule;
  if (isImperative && has("errand")) return undefined;
  if (lead === "verdict" || (has("decision") && !has("deictic") && !isAnecdote)) return SIGNALS.decision;
  const explains = has("lesson") || (lead === "discovery" && isConcrete && !isImperative);
  const isDetailed = countWords(sentence) >= (TECHNICAL.test(sentence) ? 5 : isConcrete ? 7 : 9);
  if (explains && isDetailed && !isAnecdote) return SIGNALS.lesson;
  if (has("deictic")) return undefined;
  if (has("procedure")) return SIGNALS.procedure;
  if (has("convention")) return SIGNALS.convention;
  if (lead === "memo" && !has("individual")) return isImperative ? SIGNALS.convention : SIGNALS.memo;
  const corrects = lead === "correction" && isConcrete;
  if (corrects && language.substitution.test(sentence)) return SIGNALS.correction;
  if (isImperative) return undefined;
  const fact = weighFact(view, sentence, language);
  return fact && corrects ? SIGNALS.correction : fact;
}
