import type { Clause, Sentence } from "./clauses.js";
import type { Language } from "./language.js";
import { countWords, findSignal, isRequest, SIGNALS, type Signal } from "./signals.js";

/** Neighbouring clauses that make one statement. */
export interface Passage {
  language: Language;
  start: number;
  end: number;
  view: string;
  lead: Clause["lead"];
  /** Absent from a passage that is only worth keeping as part of its neighbour. */
  signal?: Signal;
  isPersonal: boolean;
  isImperative: boolean;
}

const LONGEST_PASSAGE = 600;
const CUED = 0.7;

function pickStronger(a: Signal | undefined, b: Signal | undefined): Signal | undefined {
  return (b?.confidence ?? 0) > (a?.confidence ?? 0) ? b : a;
}

function isCued(signal: Signal | undefined): boolean {
  return (signal?.confidence ?? 0) >= CUED;
}

function extend(passage: Passage, next: Passage): void {
  passage.end = next.end;
  passage.view += `, ${next.view}`;
  passage.signal = pickStronger(passage.signal, next.signal);
}

/** The clauses that the speaker asserts: those before any question, guess, quotation or "for now". */
function findAsserted({ clauses, language, endsInQuestionMark }: Sentence): Clause[] {
  const asks = ({ view, main }: Clause): boolean => language.question.test(main ?? view);
  const qualifiers = [language.unsure, language.reported, language.temporary];
  const at = clauses.findIndex((clause) => asks(clause) || qualifiers.some((cue) => cue.test(clause.view)));
  const first = clauses[at];
  if (!first) return endsInQuestionMark ? [] : clauses;
  // A short tag ("…, right?", "…, just for now") qualifies everything before it.
  return countWords(first.view) <= 4 && !language.errand.test(first.view) ? [] : clauses.slice(0, at);
}

function readSentence(sentence: Sentence): Passage[] {
  const { language, clauses } = sentence;
  const whole = clauses.map(({ view }) => view).join(", ");
  const context = whole.slice(0, LONGEST_PASSAGE);
  const isPrivate = language.privateLife.test(whole);
  const isPersonal = isPrivate || language.taste.test(whole);
  const personalSignal = isPrivate ? SIGNALS.privateLife : SIGNALS.taste;
  const asserted = findAsserted(sentence);
  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const clause of asserted) {
    const { view } = clause;
    const isImperative = isRequest(clause, language);
    let signal = findSignal(clause, context, language);
    if (isPersonal && (language.privateLife.test(view) || language.taste.test(view))) signal = personalSignal;
    const isOneOff = language.deictic.test(view) || (isImperative && language.errand.test(view));
    const isAside = !signal && isOneOff && !isPersonal && open?.signal !== SIGNALS.lesson;
    const next = { ...clause, language, signal, isPersonal, isImperative, lead: clause.lead };
    const followsRequest = open?.isImperative && !open.signal && !language.prohibition.test(open.view);
    const followsComplaint = open && !open.signal && signal !== SIGNALS.lesson && language.symptom.test(open.view);
    if (isAside) open = undefined;
    else if (open && !followsRequest && !followsComplaint && next.end - open.start <= LONGEST_PASSAGE)
      extend(open, next);
    else {
      // What follows a request in the same breath is usually its specification, not a lasting fact.
      if (followsRequest && signal === SIGNALS.fact && !language.system.test(view)) next.signal = SIGNALS.hint;
      open = next;
      passages.push(next);
    }
  }
  for (const passage of passages) {
    const isBugReport = language.symptom.test(passage.view) && !language.generic.test(passage.view);
    if (passage.signal === SIGNALS.fact && isBugReport) passage.signal = SIGNALS.hint;
  }
  return passages;
}

/** Whether `next` gives the reason, the fix or the alternative that completes `passage`. */
function completes(passage: Passage, next: Passage, line: string): boolean {
  const { language, view } = next;
  const isAdjacent = countWords(line.slice(passage.end, Math.min(next.start, passage.end + 80))) <= 2;
  if (!isAdjacent || next.end - passage.start > LONGEST_PASSAGE || passage.isPersonal !== next.isPersonal) return false;
  if (next.lead === "memo") return false;
  if (!passage.signal || passage.signal === SIGNALS.hint) {
    return !passage.isImperative && next.signal === SIGNALS.lesson;
  }
  if (language.continuation.test(view)) return true;
  if (next.signal === SIGNALS.lesson) return passage.signal !== SIGNALS.rule;
  if (isCued(next.signal)) return passage.signal === SIGNALS.lesson && next.signal !== SIGNALS.rule;
  if (next.isImperative) return passage.signal === SIGNALS.lesson || givesAlternative(passage, next);
  if (next.signal === SIGNALS.fact) return passage.signal !== SIGNALS.rule;
  return (
    countWords(view) >= 4 && !language.individual.test(view) && (isCued(passage.signal) || !language.symptom.test(view))
  );
}

/** A ban, followed by an imperative that says what to do instead. */
function givesAlternative(passage: Passage, next: Passage): boolean {
  return passage.language.prohibition.test(passage.view) && next.language.alternative.test(next.view);
}

/** The passages of a line that are worth keeping. */
export function findPassages(line: string, sentences: readonly Sentence[]): Passage[] {
  const passages: Passage[] = [];
  for (const sentence of sentences) {
    for (const [index, next] of readSentence(sentence).entries()) {
      const last = passages.at(-1);
      if (index === 0 && last && completes(last, next, line)) extend(last, next);
      else passages.push(next);
    }
  }
  return passages;
}
