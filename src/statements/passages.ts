import { type Clause, findCue, type Sentence, splitSentences } from "./clauses.js";
import type { Language } from "./language.js";
import { isPrivate } from "./privacy.js";
import { countWords, findSignal, isAboutWork, isRequest, isSpecific, SIGNALS, type Signal } from "./signals.js";

/** Neighbouring clauses that make one statement. */
export interface Passage {
  language: Language;
  start: number;
  end: number;
  view: string;
  lead?: Clause["lead"];
  /** Absent from a passage that is only worth keeping as part of its neighbour. */
  signal?: Signal;
  isPersonal: boolean;
  isImperative: boolean;
}

const LONGEST_PASSAGE = 600;
/** More commas than this make a list of data, not a sentence. */
const MOST_CLAUSES = 40;
export const SHORTEST_STATEMENT = 3;
/** Room for punctuation and a linking word between two sentences. */
const LONGEST_LINK = 16;
const CUED = 0.7;

function pickStronger(a: Signal | undefined, b: Signal | undefined): Signal | undefined {
  return (b?.confidence ?? 0) > (a?.confidence ?? 0) ? b : a;
}

function isCued(signal: Signal | undefined): boolean {
  return (signal?.confidence ?? 0) >= CUED;
}

function extend(passage: Passage, next: Passage): void {
  if (isReasonedBan(passage, next)) passage.signal = SIGNALS.convention;
  passage.end = next.end;
  passage.isPersonal ||= next.isPersonal;
  passage.view += `, ${next.view}`;
  passage.signal = pickStronger(passage.signal, next.signal);
}

/** The clauses that the speaker asserts: those before any question, guess, quotation or "for now". */
function findAsserted({ clauses, language, endsInQuestionMark }: Sentence): Clause[] {
  const asks = ({ view, main }: Clause): boolean => language.question.test(main ?? view);
  const qualifies = ({ view }: Clause): boolean =>
    [language.unsure, language.reported, language.temporary].some((cue) => cue.test(view));
  const at = clauses.findIndex((clause) => asks(clause) || qualifies(clause));
  const first = clauses[at];
  if (!first) return endsInQuestionMark ? [] : clauses;
  // A short tag ("…, don't we?", "…, just for now") qualifies everything before it.
  const isTag = countWords(first.view) <= (asks(first) ? 2 : 4) && !language.errand.test(first.view);
  return isTag ? [] : clauses.slice(0, at);
}

function readClause(clause: Clause, context: string, language: Language): Passage {
  const { view } = clause;
  const taste = language.taste.test(view) ? SIGNALS.taste : undefined;
  const personal = isPrivate(view, language) && isPrivate(context, language) ? SIGNALS.privateLife : taste;
  const signal = personal ?? findSignal(clause, context, language);
  const isImperative = isRequest(clause, language);
  return { ...clause, language, signal, isPersonal: personal !== undefined, isImperative };
}

/** No list holds every private matter, so any remark about a person that names nothing of the work counts as one. */
function isAboutPerson(text: string, language: Language): boolean {
  return language.individual.test(text) && !isAboutWork(text, language) && !language.team.test(text);
}

/** A clause about the moment, which would keep a statement from standing alone. */
function isAside({ language, view, signal, isImperative }: Passage): boolean {
  if (signal) return false;
  return language.deictic.test(view) || language.task.test(view) || (isImperative && language.errand.test(view));
}

/** "Don't edit gen/, it is overwritten": a ban is lasting when its reason is a lasting truth. */
function isReasonedBan(ban: Passage, reason: Passage): boolean {
  const { language, view } = reason;
  const isBan = ban.isImperative && !ban.signal && ban.language.prohibition.test(ban.view);
  const isLasting = !language.individual.test(view) && !language.symptom.test(view) && countWords(view) >= 4;
  return isBan && isLasting && !reason.isImperative && isAboutWork(`${ban.view} ${view}`, language);
}

/** Whether a clause starts afresh after a request or a complaint in the same sentence. */
function breaksWith(open: Passage, next: Passage): boolean {
  const { language, view } = open;
  if (next.end - open.start > LONGEST_PASSAGE) return true;
  if (open.signal || next.isPersonal) return false;
  if (open.isImperative) return !language.prohibition.test(view);
  // A pronoun keeps its antecedent, and an opening that has none is left behind.
  if (next.signal && language.dangling.test(next.view)) return false;
  if (next.signal && next.signal !== SIGNALS.lesson && language.dangling.test(view)) return true;
  return next.signal !== SIGNALS.lesson && language.symptom.test(view);
}

function readSentence(sentence: Sentence): Passage[] {
  const { language, clauses } = sentence;
  if (clauses.length > MOST_CLAUSES) return [];
  const whole = clauses.map(({ view }) => view).join(", ");
  const context = whole.slice(0, LONGEST_PASSAGE);
  const isPersonal = isPrivate(whole, language) || language.taste.test(whole);
  const hasRemark = clauses.some(({ view }) => isAboutPerson(view, language));
  const isOfProject = isAboutWork(context.replace(language.team, ""), language);
  const passages: Passage[] = [];
  let open: Passage | undefined;
  for (const clause of findAsserted(sentence)) {
    const next = readClause(clause, context, language);
    const condition = clause.main ? clause.view.slice(0, -clause.main.length) : "";
    next.isPersonal = isPersonal || isAboutPerson(condition, language) || (hasRemark && !isOfProject);
    if (!next.isPersonal && !next.signal && isAboutPerson(clause.view, language)) open = undefined;
    else if (isAside(next) && (next.isImperative || open?.signal !== SIGNALS.lesson)) open = undefined;
    else if (open && !breaksWith(open, next)) extend(open, next);
    else {
      open = next;
      passages.push(next);
    }
  }
  return passages;
}

/** Whether `next` gives the reason, the fix or the alternative that completes `passage`. */
function completes(passage: Passage, next: Passage, line: string): boolean {
  const { language, view } = next;
  const gap = line.slice(passage.end, next.start);
  const isAdjacent = gap.length <= LONGEST_LINK && countWords(gap) <= 1 && !language.individual.test(gap);
  if (!isAdjacent || next.end - passage.start > LONGEST_PASSAGE || passage.isPersonal !== next.isPersonal) return false;
  if (next.lead === "memo") return false;
  if (!passage.signal || passage.signal === SIGNALS.hint) {
    return passage.isImperative ? isReasonedBan(passage, next) : next.signal === SIGNALS.lesson;
  }
  if (language.continuation.test(view) || (next.signal && countWords(view) < SHORTEST_STATEMENT)) return true;
  if (language.screen.test(view) && !isCued(next.signal)) return false;
  if (next.signal === SIGNALS.lesson) return passage.signal !== SIGNALS.rule;
  if (next.signal === SIGNALS.convention && givesAlternative(passage, next)) return true;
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

/** Whether a passage only describes the bug to be found or the thing to be built. */
function isPartOfTask({ language, view, signal, lead }: Passage, hasInquiry: boolean, followsTask: boolean): boolean {
  if (lead || (signal !== SIGNALS.fact && signal !== SIGNALS.convention)) return false;
  if (language.screen.test(view) && !isSpecific(view) && !language.team.test(view)) return true;
  const isGeneric = language.generic.test(view);
  if (signal === SIGNALS.fact && (hasInquiry || (language.symptom.test(view) && !isGeneric))) return true;
  return followsTask && !isGeneric && !isAboutWork(view, language) && !language.team.test(view);
}

/** The passages of a line, each with the reason to keep it if there is one. */
export function findPassages(line: string, lead?: Clause["lead"]): Passage[] {
  const sentences = splitSentences(line, lead);
  const passages: Passage[] = [];
  for (const sentence of sentences) {
    for (const [index, next] of readSentence(sentence).entries()) {
      const last = passages.at(-1);
      if (index === 0 && last && completes(last, next, line)) extend(last, next);
      else passages.push(next);
    }
  }
  const hasInquiry = findCue(sentences, "inquiry") !== undefined;
  const taskStart = findCue(sentences, "task")?.start ?? line.length;
  for (const passage of passages) {
    if (isPartOfTask(passage, hasInquiry, passage.start > taskStart)) passage.signal = undefined;
  }
  return passages;
}
