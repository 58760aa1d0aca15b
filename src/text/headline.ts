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

/** Markup that holds letters or digits: a link's target, a tag and a list item's number. Code is no markup. */
const WORDY_MARKUP =
  /(`[^`\n]+`)|(?<=\])(?:\([^()]{0,500}\)|\[[^[\]]{0,100}\])|<\/?[a-z][^<>]{0,500}>|^[ \t]*\d{1,9}[.)](?=[ \t])/gm;

/** Whether a summary only quotes the body, markup and omissions aside. */
export function isExcerpt(summary: string, body: string): boolean {
  return quotes(summary, body) || quotes(summary, body.replace(WORDY_MARKUP, "$1"));
}

function quotes(summary: string, body: string): boolean {
  const bare = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, "");
  const whole = bare(body);
  let position = 0;
  return summary.split(/[;:,] | [=/] |…/).every((quote) => {
    position = whole.indexOf(bare(quote), position);
    return whole !== "" && position !== -1;
  });
}

const MAX_SLUG_BYTES = 60;

/** Letters and digits of any script, lower case and NFC, joined by hyphens. Empty when the text has none. */
export function slugify(text: string): string {
  const words = text.normalize("NFKC").toLowerCase().replace(/['’]/g, "").normalize("NFC");
  let slug = "";
  for (const word of words.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []) {
    const visible = word.replace(/\p{Default_Ignorable_Code_Point}/gu, "");
    const longer = slug === "" ? visible : `${slug}-${visible}`;
    if (Buffer.byteLength(longer) > MAX_SLUG_BYTES) return slug === "" ? cutToBytes(visible) : slug;
    if (visible !== "") slug = longer;
  }
  return slug;
}

function cutToBytes(word: string): string {
  const characters = [...word].slice(0, MAX_SLUG_BYTES);
  while (Buffer.byteLength(characters.join("")) > MAX_SLUG_BYTES) characters.pop();
  return characters.join("");
}
