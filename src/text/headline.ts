import { toLf } from "./encoding.js";
import { oneLine, shorten } from "./lines.js";
import { splitSentences } from "./sentences.js";

const TITLE_LENGTH = 72;
const SUMMARY_LENGTH = 400;
const CLAUSE_END = /[,;:](?= )|[，；、]|,(?=\p{Script=Han})| (?:because|since|so that|otherwise) /gu;

export interface Headline {
  title: string;
  summary: string;
  /** Whatever the summary does not hold. */
  body: string;
}

/** Divides free text into a memory's parts, and loses none of it. */
export function toHeadline(typed: string): Headline {
  const whole = toLf(typed).trim();
  const heading = /^#{1,6} +(.+)\n+(?=\S)/.exec(whole);
  const text = whole.slice(heading?.[0].length ?? 0);
  const leadEnd = text.search(/\n[ \t]*(?:\n|```|~~~|[-*|>] |\d+\. )|$/);
  const lead = oneLine(text.slice(0, leadEnd));
  const isProse = !/^(?:```|~~~|\|)/.test(lead);
  const fits = isProse && [...lead].length <= SUMMARY_LENGTH;
  const summary = fits ? lead : openingOf(lead);
  const body = fits ? text.slice(leadEnd).replace(/^\s*\n/, "") : text;
  return { title: heading?.[1]?.trim() ?? toTitle(summary), summary, body };
}

export function toTitle(summary: string): string {
  const sentence = (splitSentences(summary)[0] ?? summary).replace(/(?<=.)[.!?。！？]$/, "");
  // A CJK character says about as much as two letters, and is as wide.
  const length = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Hangul}]/u.test(sentence) ? 40 : TITLE_LENGTH;
  return cutAt(sentence, CLAUSE_END, length).replace(/(?<=.)[,;:，；、]$/, "");
}

/** As many whole sentences as fit a summary. */
function openingOf(lead: string): string {
  let end = 0;
  for (const sentence of splitSentences(lead.slice(0, SUMMARY_LENGTH)).slice(0, -1))
    end = lead.indexOf(sentence, end) + sentence.length;
  return end > SUMMARY_LENGTH / 4 ? lead.slice(0, end) : shorten(lead, SUMMARY_LENGTH);
}

/** The longest start of the text that ends at a boundary and fits. */
function cutAt(text: string, boundary: RegExp, length: number): string {
  if ([...text].length <= length) return text;
  const last = [...text.slice(0, length).matchAll(boundary)].at(-1);
  return last && last.index > length / 4 ? text.slice(0, last.index + 1).trim() : shorten(text, length);
}

/** A title that was cut from the summary says nothing of its own. */
export function titleSaysMore(title: string, summary: string): boolean {
  return !summary.toLowerCase().includes(title.toLowerCase().replace(/…$/, ""));
}
