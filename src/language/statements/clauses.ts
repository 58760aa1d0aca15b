import { detectLanguage } from "../packs/index.js";
import type { Language } from "../packs/language.js";

/** A stretch of a line, without the small talk around it. */
export interface Clause {
  start: number;
  end: number;
  /** What the patterns are tested on: its text, with quotations masked. */
  view: string;
}

export interface Sentence {
  language: Language;
  clauses: Clause[];
  /** The stretch from one clause to another, as the patterns read it. */
  view: (from: Clause, to: Clause) => string;
  /** Where it asks to remember something, if it does. The words that ask are in no clause. */
  memo?: { start: number; end: number };
  isQuestion: boolean;
}

/** Nobody types a sentence this long, and the bound keeps every pattern linear in the length of a turn. */
const LONGEST_SENTENCE = 600;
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

/** Cuts the small talk and any request to remember from both ends of a clause; what is left may be empty. */
function trimClause(text: string, start: number, language: Language): Clause & Pick<Sentence, "memo"> {
  let [view, from] = [text, start];
  let memo: Sentence["memo"];
  for (let before = ""; before !== view; ) {
    before = view;
    for (const edge of [LEADING_PUNCTUATION, TRAILING_PUNCTUATION, language.filler, language.closer, language.memo]) {
      const match = edge.exec(view);
      if (!match) continue;
      const [at, length] = [match.index, match[0].length];
      if (edge === language.memo) memo = { start: from + at, end: from + at + length };
      view = at === 0 ? view.slice(length) : view.slice(0, at);
      if (at === 0) from += length;
    }
  }
  return { start: from, end: from + view.length, view, memo };
}

function readSentence(text: string, offset: number, language: Language, mark: string): Sentence {
  const parts = Array.from(splitAt(text, CLAUSE_END), ({ start, end }) =>
    trimClause(text.slice(start, end), offset + start, language),
  );
  return {
    language,
    clauses: parts.filter(({ view }) => view !== ""),
    view: (from, to) => text.slice(from.start - offset, to.end - offset),
    memo: parts.find(({ memo }) => memo)?.memo,
    // "…, ok?" seeks assent, not an answer.
    isQuestion: /[?？]/.test(mark) && parts.at(-1)?.view !== "",
  };
}

/** Splits a line into sentences, and those into clauses. A change of subject in a run-on starts a new sentence. */
export function splitSentences(line: string): Sentence[] {
  const masked = maskQuotes(line);
  return [...splitAt(masked, SENTENCE_END)].flatMap(({ start, end, mark }) => {
    if (start === end || end - start > LONGEST_SENTENCE) return [];
    const { language, folded } = detectLanguage(masked.slice(start, end));
    const cuts = [0, ...Array.from(folded.matchAll(new RegExp(language.pivot, "gi")), ({ index }) => index)];
    return cuts.map((cut, at) =>
      readSentence(folded.slice(cut, cuts[at + 1]), start + cut, language, at === cuts.length - 1 ? mark : ""),
    );
  });
}
