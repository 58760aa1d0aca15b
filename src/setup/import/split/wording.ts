import { oneLine, shorten } from "../../../text/lines.js";

const CODE_SPAN = /(``[^\n]{1,300}?``|`[^`]{1,300}`)/;
const LINK = /!?\[([^[\]]{0,300})\](?:\([^()]{0,500}\)|\[[^[\]]{0,100}\])/g;
const EMPHASIS = /(?<![\w*/])(\*{1,3}|_{1,3})(?=[^\s*_/.])(.{1,300}?)(?<=[^\s/])\1(?![\w*])/g;
const TAG =
  /<\/?(?:a|b|i|p|em|strong|br|img|div|span|sub|sup|kbd|code|h[1-6]|details|summary)\b[^<>]*>|<!--[^<>]*-->/gi;
const EMOJI = /\d\ufe0f?\u20e3|(?![©®™↔])\p{Extended_Pictographic}|\p{Emoji_Modifier}|\p{RI}|\ufe0f|\u200d(?!\p{L})/gu;
const ESCAPE = /\\([!-/:-@[-`{-~])/g;
const LINE_MARKER = /^[ \t]*(?:> ?)*(?:\[![A-Z]+\]|(?:[-*+]|\d{1,9}[.)])[ \t]+)?/gm;
const NUMBERING =
  /^(?:\d{1,2}(?:\.\d{1,2})*(?:[.)] |[、．）])|\d(?:\.\d)+ |[(（]\d+[)）]|[一二三四五六七八九十]+[、.]|[①-⑳]|[IVX]+\. )/;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|cf)|^\d{1,2})[.!?](?= [^\p{Ll}])|[。！？](?![）」』)*])/gu;
const ENCLOSED =
  /`[^`]{1,300}`|\*\*[^*]{1,300}\*\*|\[[^[\]]{0,300}\]|\([^()]{0,300}\)|（[^（）]{0,300}）|"[^"]{0,200}"/g;
const LONGEST_ENCLOSED = 300;
const CLAUSE_END = /[,;](?= )|[，；、]/g;
const WORD_END = / |[\p{Script=Han}\p{Script=Hiragana}](?=[^\p{Script=Han}\p{Script=Hiragana}])/gu;
const DANGLING =
  /(?: (?:an?|the|and|or|of|to|in|on|for|with|from|by|as|at|through|before|after|only|->|→))*[,;:，；、]?$/;
const WIDE = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const UNSPACED = "[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}，。、]";
const UNSPACED_WRAP = new RegExp(`(?<=${UNSPACED})\\n[ \\t]*(?=${UNSPACED})`, "gu");

/** Wrapped lines as one. Chinese and Japanese take no space at the joint. */
/** The first line of a callout, in Obsidian and on GitHub, when text follows it. */
export const CALLOUT = /^\s*> ?\[![\w-]+\][-+]?.*\n(?=>)/;

export function unwrap(text: string): string {
  return oneLine(text.replace(UNSPACED_WRAP, ""));
}

/** One line without markup, but for code spans. */
export function toPlain(typed: string): string {
  const markdown = typed.replace(CALLOUT, "").replace(/!\[\[[^[\]]*\]\]/g, "");
  // A tag that is never closed is being talked about.
  const hasHtml = /<\/|<(?:br|img|!--)/.test(markdown);
  return editOutsideCode(unwrap(markdown.replace(LINE_MARKER, "")), (text) =>
    dropMarks(text.replace(LINK, "$1").replace(TAG, hasHtml ? " " : "$&")).replace(ESCAPE, "$1"),
  );
}

/** One line with every word and link. */
export function toUnemphasised(markdown: string): string {
  return editOutsideCode(unwrap(markdown), dropMarks);
}

function dropMarks(text: string): string {
  return text
    .replace(/(?<!\/)\*\*(?![/ ])([^*]{1,300})\*\*/g, "$1")
    .replace(EMPHASIS, (all, marks: string, inner: string) => (marks === "__" && /^[a-z]+$/.test(inner) ? all : inner));
}

function editOutsideCode(text: string, edit: (text: string) => string): string {
  const spans: string[] = [];
  const masked = text
    .replaceAll("\0", "")
    .split(CODE_SPAN)
    .map((part, index) => (index % 2 === 1 ? `\0${spans.push(part) - 1}\0` : part))
    .join("");
  return oneLine(edit(masked).replace(/\0(\d+)\0/g, (_, index: string) => spans[Number(index)] ?? ""));
}

/** A heading or a phrase, as a title has it: no markup, numbering or emoji. */
export function toLabel(markdown: string): string {
  const bare = markdown
    .replace(/^ *#{1,6}(?: |$)|\n *[=-]+ *$/g, "")
    .trim()
    .replace(/ #+$| \{#[\w-]+\}$/, "");
  // A cross before "use tabs" is part of what it says.
  const plain = toPlain(bare).replace(
    /^[❌🚫⛔]\ufe0f? ?(?=.)(?!.*(?:not|n't|never|avoid|bad|wrong|anti|incorrect|\p{Lo}))/iu,
    "Avoid: ",
  );
  return trimStop(oneLine(plain.replace(EMOJI, "").replaceAll("`", "")).replace(NUMBERING, "").trim());
}

export function trimStop(text: string): string {
  return text.replace(/ ?[.。:：,，;；]$/, "");
}

/** The offsets just after each match that is not within code, emphasis, brackets or quotes. */
export function findJoints(text: string, joint: RegExp): number[] {
  const masked = text.replace(ENCLOSED, (all) => "X".repeat(all.length)).replaceAll("\n", " ");
  return [...masked.matchAll(joint)].map((match) => match.index + match[0].length);
}

export function findSentenceEnds(text: string): number[] {
  return findJoints(text, SENTENCE_END);
}

/** With the next ones, while it is too short to say anything. */
export function firstSentence(text: string): string {
  return text.slice(
    0,
    findSentenceEnds(text).find((end) => end > 20 || widthOf(text.slice(0, end)) > 20),
  );
}

/** Cut to a width: after a clause if one ends late enough, else between words, with no code span left open. */
export function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let end = Math.min(text.length, Math.floor(width));
  while (end > 2 && widthOf(text.slice(0, end)) >= width) end -= 1;
  const lastBefore = (joint: RegExp): number | undefined =>
    findJoints(text.slice(0, end + LONGEST_ENCLOSED), joint).findLast((offset) => offset <= end && offset > end / 2);
  const joint = lastBefore(CLAUSE_END) ?? lastBefore(WORD_END);
  const short = joint ? `${text.slice(0, joint).trimEnd().replace(DANGLING, "")}…` : shorten(text, Math.max(2, end));
  return short.split("`").length % 2 === 0 ? `${short}\`` : short;
}

/** The whole sentences that fit, or the first one cut. */
export function clipAtSentence(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const end = findSentenceEnds(text).findLast((offset) => offset <= width && widthOf(text.slice(0, offset)) <= width);
  return end !== undefined && end > width / 5 ? text.slice(0, end) : clip(text, width);
}

/** A CJK character says about as much as two letters. */
export function widthOf(text: string): number {
  return text.length + (text.match(WIDE)?.length ?? 0);
}

/** Whether it only announces what comes next. */
export function isLeadIn(text: string): boolean {
  return /[:：][*_]{0,2}$/.test(text.trimEnd().slice(-3));
}
