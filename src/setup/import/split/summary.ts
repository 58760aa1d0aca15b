import type { Headline } from "../../../text/headline.js";
import { type Block, joinBlocks } from "./blocks.js";
import { leadOf, toGist } from "./gist.js";
import {
  CALLOUT,
  clip,
  clipAtSentence,
  findSentenceEnds,
  isLeadIn,
  toPlain,
  toUnemphasised,
  widthOf,
} from "./wording.js";

const SUMMARY_WIDTH = 280;
/** A shorter opening, such as "Uses npm.", does not tell what else the section holds. */
const TELLING_WIDTH = 48;

const BULLET = /^ *[-*+] +(?!\[[ xX]\])/;
const POINTS_AHEAD = /\b(?:the following|as follows|like (?:this|so)|below|for example)\b|如下|以下|次の|다음과|아래/i;

/** Prose that opens a section moves into the summary. Anything else stays in the body, and the summary is its gist. */
export function summarise(blocks: Block[]): Pick<Headline, "summary" | "body"> {
  const [first, ...rest] = blocks;
  if (first && CALLOUT.test(first.text) && toPlain(first.text) !== "")
    return { summary: clipAtSentence(toPlain(first.text), SUMMARY_WIDTH), body: joinBlocks(blocks) };
  const end = first?.type === "prose" ? findOpeningEnd(first.text, rest.length === 0) : undefined;
  if (first && end) {
    const remainder = first.text.slice(end).trim();
    const body = joinBlocks(remainder ? [{ ...first, text: remainder }, ...rest] : rest);
    return { summary: toUnemphasised(first.text.slice(0, end)), body };
  }
  // The gist of a short list would be the list, said twice.
  if (blocks.every(isPlainBullet)) {
    const summary = joinBullets(blocks.map(({ text }) => toUnemphasised(text.replace(BULLET, ""))));
    if (summary && widthOf(summary) <= SUMMARY_WIDTH) return { summary, body: "" };
  }
  return { summary: clip(toGist(blocks), SUMMARY_WIDTH), body: joinBlocks(blocks) };
}

function findOpeningEnd(text: string, isAll: boolean): number | undefined {
  if (/^\s*(?:[>|<@]|!\[|\[!)/.test(text) || isLineByLine(text)) return undefined;
  const ends = [...findSentenceEnds(text), ...(isLeadIn(text) ? [] : [text.length])];
  const end = ends.findLast((offset) => offset <= SUMMARY_WIDTH && widthOf(text.slice(0, offset)) <= SUMMARY_WIDTH);
  if (end === undefined || (isAll && end === text.length)) return end;
  const opening = toPlain(text.slice(0, end));
  const announces = POINTS_AHEAD.test(opening) && widthOf(opening) < TELLING_WIDTH * 1.5;
  return widthOf(opening) >= TELLING_WIDTH && !announces ? end : undefined;
}

/** Lines that each say their own thing, as opposed to a wrapped paragraph. */
function isLineByLine(text: string): boolean {
  return /\n(?: {2}|\t|\*\*[^*\n]{1,40}(?:[:：]\*\*|\*\*[:：])|[•・]|```|~~~)/.test(text);
}

function isPlainBullet({ type, text }: Block): boolean {
  return type === "item" && BULLET.test(text) && leadOf(text) === text && !/\]\(|```|~~~/.test(text);
}

function joinBullets(bullets: string[]): string {
  const isClosed = (bullet: string, index: number): boolean =>
    index === bullets.length - 1 || /[.!?;。！？；]$/.test(bullet);
  return bullets.map((bullet, index) => (isClosed(bullet, index) ? bullet : `${bullet};`)).join(" ");
}
