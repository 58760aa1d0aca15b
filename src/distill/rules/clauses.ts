import type { Language } from "./language.js";
import { detectLanguage } from "./languages/index.js";

/** A stretch of a line. */
export interface Clause {
  start: number;
  end: number;
  /** What cues are tested on: the clause without its lead-in, and with quoted text masked. */
  view: string;
  /** Its main part, when it opens with a dependent one ("before you merge, run the linter"). */
  main?: string;
  /** The lead-in that came before it, if any. */
  lead?: "memo" | "correction";
}

export interface Sentence {
  language: Language;
  clauses: Clause[];
  endsInQuestionMark: boolean;
}

/** Nobody types a clause this long, and the bound keeps every pattern linear in the length of a turn. */
const LONGEST_CLAUSE = 500;
const QUOTED =
  /`[^`]{1,400}`|"[^"]{1,400}"|“[^“”]{1,400}”|「[^「」]{1,400}」|『[^『』]{1,400}』|(?<!\w)'[^']{1,200}'(?!\w)/g;
const BRACKETED = /\([^()]{1,120}\)|（[^（）]{1,120}）/g;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|approx))[.!?](?=\s|$)|[。！？]|[!?](?=[\u3000-\ud7af])/gi;
const CLAUSE_END = /[，；]|、(?<=[ぁ-ん]、)|[,;](?!\d{3})| [-–—]{1,2} |—/g;
const LEADING_PUNCTUATION = /^[\s,，、.。:：;；!！—–\ufeff]+|^- /;
const TRAILING_PUNCTUATION = /[\s,，、.。;；!！~〜]+$/;

/** Hides quoted words from the cues, and bracketed punctuation from the splitter. Offsets do not change. */
export function maskQuotes(line: string): string {
  return line
    .replace(QUOTED, (quoted) => (quoted.startsWith("`") ? "_" : "x").repeat(quoted.length))
    .replace(BRACKETED, (aside) => aside.replace(/[,，;；.。]/g, " "));
}

function* splitAt(text: string, separator: RegExp): Generator<{ start: number; end: number; mark: string }> {
  let start = 0;
  for (const match of text.matchAll(separator)) {
    yield { start, end: match.index, mark: match[0] };
    start = match.index + match[0].length;
  }
  yield { start, end: text.length, mark: "" };
}

/** Cuts the lead-ins and closing words from a clause; what is left may be empty. */
function trimClause(text: string, start: number, language: Language): Clause {
  let view = text;
  let lead: Clause["lead"];
  for (let before = ""; before !== view; ) {
    before = view;
    view = view.replace(LEADING_PUNCTUATION, "");
    if (language.memo.test(view)) [lead, view] = ["memo", view.replace(language.memo, "")];
    else if (language.correction.test(view))
      [lead, view] = [lead ?? "correction", view.replace(language.correction, "")];
    else view = view.replace(language.filler, "");
  }
  const from = start + text.length - view.length;
  view = view.replace(TRAILING_PUNCTUATION, "").replace(language.closer, "").replace(TRAILING_PUNCTUATION, "");
  return { start: from, end: from + view.length, view, lead };
}

/** Splits a line into sentences, and those into clauses. A change of subject in a run-on starts a new sentence. */
export function splitSentences(line: string): Sentence[] {
  const masked = maskQuotes(line);
  const sentences: Sentence[] = [];
  let lead: Clause["lead"];
  for (const span of splitAt(masked, SENTENCE_END)) {
    const { language, folded } = detectLanguage(masked.slice(span.start, span.end));
    let clauses: Clause[] = [];
    for (const part of splitAt(folded, CLAUSE_END)) {
      if (part.end === part.start || part.end - part.start > LONGEST_CLAUSE) continue;
      const text = folded.slice(part.start, part.end);
      const pivot = text.search(language.pivot);
      const cuts = pivot < 0 ? [0] : [0, pivot];
      for (const [index, cut] of cuts.entries()) {
        if (index > 0 && clauses.length > 0) {
          sentences.push({ language, clauses, endsInQuestionMark: false });
          clauses = [];
        }
        const clause = trimClause(text.slice(cut, cuts[index + 1]), span.start + part.start + cut, language);
        lead = clause.lead ?? lead;
        if (clause.view === "") continue;
        const last = clauses.at(-1);
        if (last && language.dependent.test(last.main ?? last.view) && clause.end - last.start <= LONGEST_CLAUSE) {
          last.view = folded.slice(last.start - span.start, clause.end - span.start);
          last.end = clause.end;
          last.main = clause.view;
        } else clauses.push({ ...clause, lead });
        lead = undefined;
      }
    }
    if (clauses.length > 0) sentences.push({ language, clauses, endsInQuestionMark: /[?？]/.test(span.mark) });
  }
  return sentences;
}
