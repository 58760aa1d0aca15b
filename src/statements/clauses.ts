import type { Language } from "./language.js";
import { detectLanguage } from "./languages/index.js";

const LEADS = ["memo", "verdict", "discovery", "correction"] as const;

/** A stretch of a line. */
export interface Clause {
  start: number;
  end: number;
  /** What cues are tested on: the clause without its lead-in, and with quoted text masked. */
  view: string;
  /** Its main part, when it opens with a dependent one ("before you merge, run the linter"). */
  main?: string;
  /** The lead-in that came before it, if any. */
  lead?: (typeof LEADS)[number];
}

export interface Sentence {
  language: Language;
  clauses: Clause[];
  endsInQuestionMark: boolean;
}

/** Nobody types a clause this long, and the bound keeps every pattern linear in the length of a turn. */
const LONGEST_CLAUSE = 500;
const QUOTATION_MARKS = ["``", '""', "“”", "「」", "『』"];
const IN_MARKS = QUOTATION_MARKS.map(([open, close]) => `${open}[^${open}${close}]{1,400}${close}`);
const IN_APOSTROPHES = "(?<!\\w)'[^']{1,200}'(?!\\w)";
const QUOTED = new RegExp([...IN_MARKS, IN_APOSTROPHES].join("|"), "g");
const BRACKETED = /\([^()]{1,120}\)|（[^（）]{1,120}）/g;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|vs|etc|approx))[.!?](?=\s|$)|[。！？]|[!?](?=[\u3000-\ud7af])/gi;
const CLAUSE_END = /[，；]|、(?<=[ぁ-ん]、)|[,;](?!\d{3})| [-–—]{1,2} |—/g;
const LEADING_PUNCTUATION = /^[\s,，、.。:：;；!！—–\ufeff]+|^- /;
const TRAILING_PUNCTUATION = /(?<![\s,，、.。;；!！~〜])[\s,，、.。;；!！~〜]+$/;

/** Hides quoted words from the cues, and bracketed punctuation from the splitter. Offsets do not change. */
function maskQuotes(line: string): string {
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
    const rest = view.replace(LEADING_PUNCTUATION, "");
    const found = LEADS.find((cue) => language[cue].test(rest));
    view = rest.replace(language[found ?? "filler"], "");
    lead = found ?? lead;
  }
  const from = start + text.length - view.length;
  view = view.replace(TRAILING_PUNCTUATION, "").replace(language.closer, "").replace(TRAILING_PUNCTUATION, "");
  return { start: from, end: from + view.length, view, lead };
}

/** The stretches between commas and pivots. */
function* findParts(sentence: string, language: Language): Generator<{ text: string; at: number; isPivot: boolean }> {
  const pivots = new RegExp(language.pivot, "gi");
  for (const { start, end } of splitAt(sentence, CLAUSE_END)) {
    const text = sentence.slice(start, end);
    const cuts = [0, ...Array.from(text.matchAll(pivots), ({ index }) => index)];
    for (const [index, cut] of cuts.entries()) {
      const part = text.slice(cut, cuts[index + 1]);
      // What is too long to be typed is passed over, and nothing joins across it.
      if (part.length > LONGEST_CLAUSE) yield { text: "", at: start + cut, isPivot: true };
      else yield { text: part, at: start + cut, isPivot: index > 0 };
    }
  }
}

/** Splits a line into sentences, and those into clauses. A change of subject in a run-on starts a new sentence. */
export function splitSentences(line: string, opening?: Clause["lead"]): Sentence[] {
  const masked = maskQuotes(line);
  const sentences: Sentence[] = [];
  let lead = opening;
  for (const { start, end, mark } of splitAt(masked, SENTENCE_END)) {
    if (start === end) continue;
    const { language, folded } = detectLanguage(masked.slice(start, end));
    let sentence: Sentence = { language, clauses: [], endsInQuestionMark: false };
    sentences.push(sentence);
    for (const { text, at, isPivot } of findParts(folded, language)) {
      if (isPivot) {
        sentence.endsInQuestionMark = false;
        sentence = { language, clauses: [], endsInQuestionMark: false };
        sentences.push(sentence);
      }
      const clause = trimClause(text, start + at, language);
      // "…, ok?" seeks assent and "…, right?" an answer.
      const isTagQuestion = clause.view === "" && language.question.test(text.trim());
      sentence.endsInQuestionMark = /[?？]/.test(mark) && (clause.view !== "" || isTagQuestion);
      lead = clause.lead ?? lead;
      if (clause.view === "") continue;
      const last = sentence.clauses.at(-1);
      if (last && language.dependent.test(last.main ?? last.view) && clause.end - last.start <= LONGEST_CLAUSE) {
        Object.assign(last, {
          view: folded.slice(last.start - start, clause.end - start),
          end: clause.end,
          main: clause.view,
        });
      } else sentence.clauses.push({ ...clause, lead });
      lead = undefined;
    }
  }
  return sentences;
}

/** The first clause that has a cue. */
export function findCue(sentences: readonly Sentence[], cue: keyof Language): Clause | undefined {
  for (const { language, clauses } of sentences) {
    const found = clauses.find(({ view }) => language[cue].test(view));
    if (found) return found;
  }
  return undefined;
}
