import type { Headline } from "../../text/headline.js";
import { shorten } from "../../text/lines.js";
import { type Block, joinBlocks } from "./blocks.js";
import { readFence } from "./fences.js";
import { isDependent } from "./title.js";
import {
  findJoints,
  findSentenceEnds,
  firstSentence,
  isLeadIn,
  toLabel,
  toPlain,
  trimStop,
  unwrap,
  widthOf,
} from "./wording.js";

const SUMMARY_WIDTH = 280;
const GIST_WIDTH = 170;
const POINT_WIDTH = 110;
/** A shorter opening, such as "Uses npm.", does not tell what else the section holds. */
const TELLING_WIDTH = 30;

const BULLET = /^ *[-*+] +(?!\[[ xX]\])/;
const TERM_END = /:(?= )|：| [-–—→] |——/g;
const POINTS_AHEAD = /\b(?:the following|as follows|like (?:this|so)|below|for example)\b|如下|以下|次の|다음과|아래/i;
const EMPTY_LEAD =
  /^(?:(?:please )?(?:run|use|do|see|try) )?(?:the following(?: commands?)?|this|these|for example|e\.g)$/i;
const COMMENT = /^(?:#+|\/\/+|\/\*+|--) +(?=\S)/;

/** Prose that opens a section moves into the summary. Anything else stays in the body, and the summary is its gist. */
export function summarise(blocks: Block[]): Pick<Headline, "summary" | "body"> {
  const [first, ...rest] = blocks;
  const end = first?.type === "prose" ? findOpeningEnd(first.text, rest.length === 0) : undefined;
  if (first && end) {
    const remainder = first.text.slice(end).trim();
    const body = joinBlocks(remainder ? [{ ...first, text: remainder }, ...rest] : rest);
    return { summary: unwrap(first.text.slice(0, end)), body };
  }
  if (blocks.every(({ type, text }) => type === "item" && BULLET.test(text) && !hasStructure(text))) {
    const summary = joinPoints(blocks.map(({ text }) => unwrap(text.replace(BULLET, ""))));
    if (summary && widthOf(summary) <= SUMMARY_WIDTH) return { summary, body: "" };
  }
  return { summary: shorten(toGist(blocks), SUMMARY_WIDTH), body: joinBlocks(blocks) };
}

/** What a run of blocks is about, for a title where no heading says it. */
export function findSubject(blocks: Block[]): string {
  const [first] = blocks;
  if (!first) return "";
  const terms = blocks.filter(({ type }) => type === "item").map(({ text }) => findTerm(toPlain(leadOf(text))));
  if (first.type === "item" && terms.every(Boolean)) return toLabel(fitPoints(terms.map(String), 45, ", "));
  return toLabel(pointsOf(first)[0] ?? "");
}

function findOpeningEnd(text: string, isAll: boolean): number | undefined {
  if (/^\s*(?:[>|<@]|!\[|\[!)/.test(text) || isLineByLine(text)) return undefined;
  const ends = [...findSentenceEnds(text), ...(isLeadIn(text) ? [] : [text.length])];
  const end = ends.findLast((offset) => offset <= SUMMARY_WIDTH && widthOf(text.slice(0, offset)) <= SUMMARY_WIDTH);
  if (end === undefined || (isAll && end === text.length)) return end;
  const opening = toPlain(text.slice(0, end));
  const announces = POINTS_AHEAD.test(opening) && widthOf(opening) < TELLING_WIDTH * 2;
  return widthOf(opening) >= TELLING_WIDTH && !announces ? end : undefined;
}

/** Lines that each say their own thing, as opposed to a wrapped paragraph. */
function isLineByLine(text: string): boolean {
  return /\n(?: {2}|\t|\*\*[^*\n]{1,40}(?:[:：]\*\*|\*\*[:：])|[•・])/.test(text);
}

function hasStructure(item: string): boolean {
  return leadOf(item) !== item;
}

/** An item without its nested lists, paragraphs and code. */
function leadOf(item: string): string {
  return item.slice(0, /\n[ \t]*(?:\n|[-*+>|] |\d+[.)] |```|~~~)/.exec(item)?.index);
}

function findTerm(text: string): string | undefined {
  const [end] = findJoints(text, TERM_END);
  const term = end === undefined ? "" : text.slice(0, end).replace(/[\s:：–—→-]{1,3}$/, "");
  const isAside = /^(?:note|important|warning|critical|tip|always|never|注意|重要|重点)$/i.test(term);
  return term && !isAside && widthOf(term) <= 45 ? term : undefined;
}

function toGist(blocks: Block[]): string {
  const headings = blocks.filter(({ type }) => type === "heading").map(({ text }) => toLabel(text));
  const topics = headings.filter((label) => label && !isDependent(label));
  const [first, second] = blocks;
  if (first?.type === "heading" && topics.length > 3) return fitPoints(topics, GIST_WIDTH, ", ");
  if (first?.type === "heading" && topics.length > 1) {
    const under = (block: Block, index: number): string[] =>
      block.type === "heading" ? [describeUnder(block, blocks.slice(index + 1), GIST_WIDTH / topics.length)] : [];
    return fitPoints(blocks.flatMap(under), SUMMARY_WIDTH - 10);
  }
  const isIntroduced = second && second.type !== "prose" && (first?.type === "prose" || first?.type === "heading");
  if (!first || !isIntroduced) return describe(blocks, GIST_WIDTH);
  const lead = trimStop(toPlain(first.type === "heading" ? toLabel(first.text) : first.text));
  if (EMPTY_LEAD.test(lead) || lead === "") return describe(blocks.slice(1), GIST_WIDTH);
  if (widthOf(lead) > GIST_WIDTH) return clip(firstSentence(lead), SUMMARY_WIDTH);
  return `${lead}: ${describe(blocks.slice(1), Math.max(GIST_WIDTH - widthOf(lead), 70))}`;
}

function describeUnder(heading: Block, below: Block[], width: number): string {
  const end = below.findIndex(({ type }) => type === "heading");
  const gist = describe(end === -1 ? below : below.slice(0, end), width);
  return [toLabel(heading.text), gist].filter(Boolean).join(": ");
}

function describe(blocks: Block[], width: number): string {
  const hasWords = blocks.some(({ type }) => type === "item" || type === "prose");
  const telling = blocks.filter(({ type }, index) => index === 0 || type !== "code" || !hasWords);
  const points = telling.flatMap(pointsOf).filter(Boolean);
  const terms = points.map(findTerm).filter((term) => term !== undefined);
  const isGlossary = terms.length >= 3 && terms.length >= points.length * 0.7;
  if (isGlossary && widthOf(points.join("; ")) > width) return fitPoints(terms, width, ", ");
  return fitPoints(points, width);
}

function pointsOf({ type, text }: Block): string[] {
  if (type === "heading") return [toLabel(text)].filter((label) => !isDependent(label));
  if (type === "table") return tablePoints(text);
  if (type === "code") return codePoints(text);
  const lead = toPlain(leadOf(text));
  const nested = text.slice(leadOf(text).length).trim();
  if (type === "item" && isLeadIn(lead) && /^[-*+] /.test(nested)) return [`${lead} ${toPlain(leadOf(nested))}`];
  return [firstSentence(lead || toPlain(text))];
}

function tablePoints(table: string): string[] {
  const [header = [], , ...rows] = table.split("\n").map((row) =>
    row
      .split(/(?<!\\)\|/)
      .map(toPlain)
      .filter((cell) => /\p{L}/u.test(cell)),
  );
  const keys = fitPoints(rows.map((cells) => cells[0] ?? "").filter(Boolean), POINT_WIDTH - 40, ", ");
  return [keys ? `${header.join(" / ")} (${keys})` : header.join(" / ")];
}

/** A listing's own comments say most; failing those, its outermost lines. */
function codePoints(code: string): string[] {
  const lines = code.split("\n").filter((line) => /\p{L}/u.test(line) && !readFence(line));
  const branches = lines.flatMap((line) => /^[├└]─+ ?(\S+)/.exec(line)?.[1] ?? []);
  if (branches.length > 1) return [branches.join(", ")];
  const comments = lines.map((line) => line.trim()).filter((line) => COMMENT.test(line));
  if (comments.length > 1) return comments.map((line) => toPlain(line.replace(COMMENT, "")));
  const outermost = lines.filter((line) => !/^(?:\s|import )/.test(line));
  return (outermost.length > 0 ? outermost : lines).map((line) => {
    const bare = unwrap(line).replace(/ # .*| ?[{([,;]$/, "");
    return COMMENT.test(bare) || bare.includes("`") ? bare.replace(COMMENT, "") : `\`${bare}\``;
  });
}

/** As many points as fit, and a sign if there are more. */
function fitPoints(all: string[], width: number, separator?: string): string {
  const points = [...new Set(all.map(trimStop))];
  const kept: string[] = [];
  for (const point of points) {
    const clipped = clip(point, kept.length === 0 ? Math.max(width, POINT_WIDTH) : POINT_WIDTH);
    if (kept.length > 0 && widthOf([...kept, clipped].join("; ")) > width) break;
    kept.push(clipped);
  }
  const text = kept.join(separator ?? "; ");
  return kept.length < points.length && !text.endsWith("…") ? `${text}${separator ?? "; "}…` : text;
}

function clip(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  const short = shorten(text, Math.floor((width * text.length) / widthOf(text)));
  return short.split("`").length % 2 === 0 ? `${short}\`` : short;
}

function joinPoints(points: string[]): string {
  const isClosed = (point: string, index: number): boolean =>
    index === points.length - 1 || /[.!?;。！？；]\**$/.test(point);
  return points.map((point, index) => (isClosed(point, index) ? point : `${point};`)).join(" ");
}
