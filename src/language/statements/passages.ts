import type { Language } from "../packs/language.js";
import { type Clause, type Sentence, splitSentences } from "./clauses.js";
import { countWords } from "./words.js";

const CUES = ["decision", "rule", "duty"] as const;
const SHORTEST_STATEMENT = 3;
/** A remark this short qualifies all that came before it: "…, right?", "…, just for now". */
const LONGEST_TAG = 4;

/** The words of a line that make one statement. */
export interface Passage extends Clause {
  language: Language;
  cue: (typeof CUES)[number] | "memo";
  /** Where it asks to be remembered, if it does. */
  memo?: Sentence["memo"];
}

/** The clauses that the speaker asserts: those before any question, guess, hearsay or "for now". */
export function findAsserted({ clauses, language, isQuestion }: Sentence): Clause[] {
  const { question, hearsay, temporary } = language;
  const at = clauses.findIndex(({ view }) => [question, hearsay, temporary].some((cue) => cue.test(view)));
  const doubt = clauses[at];
  if (!doubt) return isQuestion ? [] : clauses;
  const isTag = countWords(doubt.view) <= (question.test(doubt.view) ? 2 : LONGEST_TAG);
  return isTag ? [] : clauses.slice(0, at);
}

/** The first cue, and the clause where its statement starts. A cue may span clauses: "from now on, use …". */
function findCue(sentence: Sentence, clauses: readonly Clause[]): { cue: Passage["cue"]; at: number } | undefined {
  const { language, view } = sentence;
  let at = 0;
  for (const [index, clause] of clauses.entries()) {
    if (language.dependent.test(clause.view) && index < clauses.length - 1) continue;
    const views = [clause.view, view(clauses[at] ?? clause, clause), view(clause, clauses[index + 1] ?? clause)];
    const cue = CUES.find((name) =>
      views.slice(0, name === "decision" ? 3 : 2).some((text) => language[name].test(text)),
    );
    if (cue) return { cue, at };
    at = index + 1;
  }
  return undefined;
}

function readSentence(sentence: Sentence, isAsked: boolean): Passage | undefined {
  const { language, memo } = sentence;
  const asserted = findAsserted(sentence);
  const found = findCue(sentence, asserted);
  const isMemo = isAsked || memo !== undefined;
  if (!found && !isMemo) return undefined;
  // What is to be remembered follows the request, unless that closes the sentence.
  const afterMemo = asserted.findIndex(({ start }) => start >= (memo?.end ?? 0));
  let at = isMemo ? Math.min(Math.max(afterMemo, 0), found?.at ?? Infinity) : (found?.at ?? 0);
  // A pronoun keeps the clause that it refers to.
  if (at > 0 && language.pointer.test(asserted[at]?.view ?? "") && !language.task.test(asserted[at - 1]?.view ?? ""))
    at--;
  const [first, ...rest] = asserted.slice(at);
  if (!first) return undefined;
  const isErrand = ({ view }: Clause, index: number): boolean =>
    at + index >= (found?.at ?? at) &&
    language.task.test(view) &&
    !language.dependent.test((rest[index - 1] ?? first).view) &&
    !CUES.some((cue) => language[cue].test(view));
  const errand = rest.findIndex(isErrand);
  const last = (errand < 0 ? rest : rest.slice(0, errand)).at(-1) ?? first;
  const view = sentence.view(first, last);
  if (countWords(view) < SHORTEST_STATEMENT || language.pointer.test(first.view) || /[:：]$/.test(view))
    return undefined;
  const cue = !found || (isMemo && found.cue === "duty") ? "memo" : found.cue;
  return { start: first.start, end: last.end, view, language, cue, memo };
}

/** The statements of a line. `isAsked` is for an item of a list of things to remember. */
export function findPassages(line: string, isAsked: boolean): Passage[] {
  const passages: Passage[] = [];
  let open: Passage | undefined;
  const sentences = splitSentences(line);
  for (const [at, sentence] of sentences.entries()) {
    const asserted = findAsserted(sentence);
    const [first, last] = [asserted[0], asserted.at(-1)];
    if (open && first && last && sentence.language.sequel.test(first.view)) {
      open.view += `. ${sentence.view(first, last)}`;
      open.end = last.end;
      open = undefined;
      continue;
    }
    // A bare "Remember this." is about the next sentence or, at the end of the line, about the last.
    const neighbours = [sentences[at - 1], at === sentences.length - 2 ? sentences[at + 1] : undefined];
    open = readSentence(sentence, (isAsked && at === 0) || neighbours.some(isBareMemo));
    if (open) passages.push(open);
  }
  return passages;
}

function isBareMemo(sentence: Sentence | undefined): boolean {
  return sentence?.memo !== undefined && sentence.clauses.length === 0;
}
