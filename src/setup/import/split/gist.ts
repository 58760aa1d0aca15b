import type { Block } from "./blocks.js";
import { isDiagram, isShell, listCodePoints, readTable } from "./listings.js";
import { isDependent } from "./title.js";
import { clipAtSentence, findJoints, firstSentence, isLeadIn, toLabel, toPlain, trimStop, widthOf } from "./wording.js";

const GIST_WIDTH = 220;
const POINT_WIDTH = 110;
const TERM_WIDTH = 45;

const TERM_END = /:(?= )|：| [-–—→] |——/g;
const ASIDE = /^(?:note|important|warning|critical|tip|always|never|avoid|注意|重要|重点)$/i;
const EMPTY_LEAD =
  /^(?:(?:please )?(?:run|use|do|see|try) )?(?:the following(?: commands?)?|this|these|for example|e\.g)$/i;
const SUMMARY_HEADING = /^(?:summary|tl;?dr|摘要|要約|요약)$/i;
const NESTED_START = /\n[ \t]*(?:\n|[-*+>|] |\d+[.)] |```|~~~)/;

/** One line on what the blocks hold, in their own words. */
export function toGist(blocks: Block[]): string {
  const labels = blocks.map(({ type, text }) => (type === "heading" ? toLabel(text) : ""));
  const ownSummary = labels.findIndex((label) => SUMMARY_HEADING.test(label));
  if (ownSummary !== -1) return describeUnder(blocks, ownSummary, GIST_WIDTH);
  const topics = labels.filter((label) => label && !isDependent(label));
  if (labels[0] && topics.length > 1) {
    const describeTopic = (label: string, index: number): string[] =>
      topics.includes(label) ? [explain(label, describeUnder(blocks, index, POINT_WIDTH))] : [];
    return explainFirst(labels.flatMap(describeTopic), topics, GIST_WIDTH);
  }
  // What stands under a later heading, such as "Do" after "Don't", would change its meaning here.
  const next = blocks.findIndex(
    ({ type }, at) => type === "heading" && blocks.slice(0, at).some((block) => block.type !== "heading"),
  );
  return describe(next === -1 ? blocks : blocks.slice(0, next), GIST_WIDTH);
}

/** What a run of blocks is about, for a title where no heading says it. */
export function findSubject(blocks: Block[]): string {
  const [first] = blocks;
  if (!first) return "";
  const terms = blocks.filter(({ type }) => type === "item").map(({ text }) => findTerm(toPlain(leadOf(text))));
  if (first.type === "item" && terms.every(Boolean)) return toLabel(fitPoints(terms.map(String), TERM_WIDTH, ", "));
  return toLabel(pointsOf(first)[0] ?? "");
}

/** An item without its nested lists, paragraphs and code. */
export function leadOf(item: string): string {
  return item.slice(0, NESTED_START.exec(item)?.index);
}

function isFlat(text: string): boolean {
  return leadOf(text) === text && !isDiagram(text);
}

function describeUnder(blocks: Block[], heading: number, width: number): string {
  const below = blocks.slice(heading + 1);
  const end = below.findIndex(({ type }) => type === "heading");
  return describe(end === -1 ? below : below.slice(0, end), width);
}

function describe(blocks: Block[], width: number): string {
  const [first, second] = blocks;
  if (first && !second && first.type !== "code" && first.type !== "table" && isFlat(first.text)) {
    return clipAtSentence(toPlain(first.text), width);
  }
  const isLead = first?.type === "heading" || (first?.type === "prose" && isLeadIn(first.text));
  if (!first || !second || !isLead) return listPoints(blocks, width);
  const lead = first.type === "heading" ? toLabel(first.text) : trimStop(toPlain(first.text));
  if (EMPTY_LEAD.test(lead) || lead === "") return listPoints(blocks.slice(1), width);
  if (widthOf(lead) > width) return firstSentence(lead);
  // A full sentence says more than scraps of the source code that it introduces.
  if (second.type === "code" && !isShell(second.text) && widthOf(lead) > width / 3) return lead;
  return explain(lead, listPoints(blocks.slice(1), Math.max(width - widthOf(lead), 70)));
}

function listPoints(blocks: Block[], width: number): string {
  const isTelling = ({ type, text }: Block, index: number): boolean =>
    type !== "code" || index === 0 || isShell(text) || text.split("\n").length <= 3;
  const points: string[] = [];
  for (const point of blocks.filter(isTelling).flatMap(pointsOf).filter(Boolean)) {
    points.push(isLeadIn(points.at(-1) ?? "") ? explain(points.pop() ?? "", point) : point);
  }
  const terms = points.map(findTerm);
  const isGlossary = terms[0] && new Set(terms.filter(Boolean)).size >= Math.max(2, points.length * 0.7);
  return isGlossary ? explainFirst(points, terms, width) : fitPoints(points, width);
}

function pointsOf({ type, text }: Block): string[] {
  if (type === "heading") return isDependent(toLabel(text)) ? [] : [`${toLabel(text)}:`];
  if (type === "table") return [describeTable(text)];
  if (type === "code" || isDiagram(text)) return listCodePoints(text);
  if (type !== "item") return [firstSentence(toPlain(text))];
  const lead = toPlain(leadOf(text));
  const nested = text.slice(leadOf(text).length).split(/\n[ \t]*(?:[-*+]|\d+[.)]) /);
  const isLabel = isLeadIn(lead) || widthOf(lead) <= TERM_WIDTH;
  if (!isLabel || nested.length < 2) return [firstSentence(lead || toPlain(text))];
  const details = nested.slice(1).map((item) => firstSentence(toPlain(leadOf(item))));
  return [explain(lead, fitPoints(details, POINT_WIDTH, ", "))];
}

function describeTable(table: string): string {
  const [header = [], ...rows] = readTable(table);
  const pairs = rows.map((cells) => cells.slice(0, 2).join(" = "));
  const entries = widthOf(pairs.join(", ")) <= POINT_WIDTH ? pairs : rows.map(([key = ""]) => key);
  return explain(header.join(" / "), fitPoints(entries, POINT_WIDTH, ", "));
}

/** The name that an entry such as "Linting: run the linter" begins with. */
function findTerm(text: string): string | undefined {
  const [end] = findJoints(text, TERM_END);
  const term = end === undefined ? "" : text.slice(0, end).replace(/[\s:：–—→-]{1,3}$/, "");
  return term && !ASIDE.test(term) && widthOf(term) <= TERM_WIDTH ? term : undefined;
}

function explain(term: string, detail: string): string {
  return [trimStop(term), detail].filter(Boolean).join(": ");
}

/** As many whole points as fit, and a sign if there are more. Only the first is ever cut. */
function fitPoints(all: string[], width: number, separator = "; "): string {
  const [first = "", ...others] = new Set(all.map(trimStop));
  const kept = [clipAtSentence(first, Math.max(width, POINT_WIDTH))];
  for (const point of others) {
    if (isCut(kept.at(-1)) || widthOf([...kept, point].join(separator)) > width) break;
    kept.push(point);
  }
  const text = kept.map(trimStop).join(separator);
  return kept.length <= others.length && !isCut(text) ? `${text}${separator}…` : text;
}

/** The first points whole, and the others by their terms alone. */
function explainFirst(points: string[], terms: Array<string | undefined>, width: number): string {
  const named = (from: number): string[] => terms.slice(from).filter((term) => term !== undefined);
  const withWhole = (count: number): string =>
    [...points.slice(0, count).map(trimStop), named(count).join(", ")].filter(Boolean).join("; ");
  let count = 0;
  while (count < points.length && widthOf(withWhole(count + 1)) <= width) count += 1;
  return count > 0 ? withWhole(count) : fitPoints(named(0), width, ", ");
}

function isCut(text = ""): boolean {
  return /…`?$/.test(text);
}
