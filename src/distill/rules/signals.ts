import type { Statement } from "../statement.js";
import type { Clause } from "./clauses.js";
import { type Language, matchText } from "./language.js";

/** A reason to keep a clause. */
export interface Signal extends Pick<Statement, "type" | "confidence" | "importance" | "why"> {
  tag: string;
}

function defineSignal(tag: string, type: Signal["type"], confidence: number, importance: number, why: string): Signal {
  return { tag, type, confidence, importance, why };
}

export const SIGNALS = {
  rule: defineSignal("rule", "principle", 0.9, 0.9, "The user stated a standing rule"),
  decision: defineSignal("decision", "decision", 0.85, 0.8, "The user recorded a decision"),
  memo: defineSignal("note", "fact", 0.8, 0.7, "The user asked for this to be remembered"),
  lesson: defineSignal("troubleshooting", "learning", 0.78, 0.7, "The user explained a problem's cause or fix"),
  convention: defineSignal("convention", "principle", 0.75, 0.7, "The user described how the team works"),
  procedure: defineSignal("procedure", "procedure", 0.72, 0.6, "The user described a procedure"),
  correction: defineSignal("correction", "fact", 0.7, 0.7, "The user corrected the assistant"),
  taste: defineSignal("preference", "preference", 0.7, 0.5, "The user stated a personal preference"),
  privateLife: defineSignal("personal", "fact", 0.6, 0.4, "The user shared something personal"),
  fact: defineSignal("project", "fact", 0.6, 0.6, "The user described how the project is"),
  hint: defineSignal("project", "fact", 0.35, 0.3, "The user may have described how the project is"),
};

/** Identifiers, paths, versions, amounts and names: what makes a statement specific. */
const SPECIFIC =
  /_|\d|\w[./:=]\w|\w\/|[a-z][A-Z]|[A-Z]{2}|\s[A-Z][a-z]|[a-z]-[a-z]|[a-z] ?[\u3040-\ud7af]|[\u3040-\ud7af] ?[A-Za-z]/;
const WIDE_CHARACTER = /[\u3040-\ud7af]/g;
const PRONOUN_SUBJECT = matchText(
  "^(?:it|it's|that|that's|they|there|you|we)\\b, ^[它这那], ^[こそあ]れ, ^[이그저][거건게]",
);

/** A length that is comparable between scripts: roughly, English words. */
export function countWords(text: string): number {
  return (text.match(WIDE_CHARACTER)?.length ?? 0) / 2 + (text.match(/[\w'./-]+/g)?.length ?? 0);
}

export function isRequest({ view, main }: Clause, language: Language): boolean {
  return language.request.test(main ?? view);
}

/** A plain statement has no cue word, so it takes several marks of a lasting truth to keep it. */
function weighFact(view: string, sentence: string, language: Language): Signal | undefined {
  const describesSystem = language.fact.test(view);
  if (!describesSystem && !language.declarative.test(view)) return undefined;
  if (PRONOUN_SUBJECT.test(view) || language.individual.test(view) || language.symptom.test(view)) return undefined;
  const marks = [SPECIFIC, language.generic, language.system].filter((mark) => mark.test(sentence)).length;
  if (marks >= (describesSystem ? 1 : 3) && countWords(sentence) >= 4) return SIGNALS.fact;
  return describesSystem || marks === 2 ? SIGNALS.hint : undefined;
}

/** The strongest reason to keep a clause of `sentence` as knowledge about the work. */
export function findSignal(clause: Clause, sentence: string, language: Language): Signal | undefined {
  const { view, lead } = clause;
  const isImperative = isRequest(clause, language);
  const isErrand = isImperative && language.errand.test(view);
  const pointsAtScreen = language.deictic.test(view);
  if (language.rule.test(view) && (isImperative || !language.symptom.test(view) || !pointsAtScreen))
    return SIGNALS.rule;
  if (isErrand) return undefined;
  if (language.decision.test(view) && !pointsAtScreen) return SIGNALS.decision;
  if (language.lesson.test(view) && countWords(sentence) >= 7) return SIGNALS.lesson;
  if (pointsAtScreen && lead !== "memo") return undefined;
  if (language.procedure.test(view)) return SIGNALS.procedure;
  if (language.convention.test(view)) return SIGNALS.convention;
  if (lead === "memo" && !pointsAtScreen && !language.individual.test(view)) {
    return isImperative ? SIGNALS.convention : SIGNALS.memo;
  }
  const isAboutProject = SPECIFIC.test(sentence) || language.system.test(sentence);
  if (lead === "correction" && isAboutProject && language.substitution.test(sentence)) return SIGNALS.correction;
  if (isImperative) return undefined;
  const fact = weighFact(view, sentence, language);
  return fact && lead === "correction" && isAboutProject ? SIGNALS.correction : fact;
}
