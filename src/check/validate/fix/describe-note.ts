import { toHeadline, toTitle } from "../../../text/headline.js";
import { oneLine } from "../../../text/lines.js";

const HEADING = /^ {0,3}#{1,6}[ \t]+(.*)/;
const UNDERLINE = /^ {0,3}(?:=+|-{2,})[ \t]*$/;
const FENCE = /^[ \t]*(?:```|~~~)/;
const MARKER = /^[ \t]*(?:>[ \t]?|(?:[-*+]|\d{1,3}[.)])[ \t]+(?:\[[ xX]\][ \t]+)?)/;
const NOT_PROSE = /^[ \t]*(?:\||!\[|<\/?[a-z])/i;
const WORD = /[\p{L}\p{N}\p{Extended_Pictographic}]/u;
const CJK = "[\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}，。、：；！？]";
const WRAP_IN_CJK = new RegExp(`(?<=${CJK})\\n(?=${CJK})`, "gu");

/** A title and a summary in the note's own words. Both are empty when it has neither heading nor prose. */
export function describeNote(body: string): { title: string; summary: string } {
  const { heading, paragraphs } = readProse(body);
  const [first = "", second = ""] = paragraphs;
  // "Before a release:" says nothing without what follows it.
  const lead = /[:：]$/.test(first) ? `${first}\n${second}` : first;
  const { summary } = toHeadline(oneLine(lead.replace(WRAP_IN_CJK, "")));
  return { title: heading || toTitle(summary), summary };
}

/** The heading that opens the note, and its paragraphs without code, tables, comments or list markers. */
function readProse(body: string): { heading: string; paragraphs: string[] } {
  const lines = body.replace(/<!--.*?(?:-->|$)/gs, "").split("\n");
  const blocks: string[][] = [[]];
  let heading = "";
  let isCode = false;
  for (const [index, line] of lines.entries()) {
    const block = blocks.at(-1) ?? [];
    const isUnderlined = block.length === 0 && !MARKER.test(line) && UNDERLINE.test(lines[index + 1] ?? "");
    const title = HEADING.exec(line)?.[1] ?? (isUnderlined ? line : undefined);
    if (FENCE.test(line)) isCode = !isCode;
    if (isCode || !hasWords(line)) {
      if (block.length > 0) blocks.push([]);
    } else if (title === undefined) block.push(joinItem(block, line));
    else if (block.length > 0) blocks.push([]);
    else if (blocks.length === 1) heading ||= oneLine(title).replace(/ #+$/, "");
  }
  return { heading, paragraphs: blocks.filter((block) => block.length > 0).map((block) => block.join("").trim()) };
}

function hasWords(line: string): boolean {
  return !FENCE.test(line) && !NOT_PROSE.test(line) && WORD.test(line.replace(MARKER, ""));
}

// List items seldom end in a stop, and would run into each other on one line.
function joinItem(earlier: readonly string[], line: string): string {
  const text = line.replace(MARKER, "").trim();
  const isItem = MARKER.test(line) && !line.trimStart().startsWith(">");
  const isOpen = /[^.!?:;,。！？：；，]$/.test(earlier.at(-1) ?? "");
  return `${isItem && isOpen ? ";" : ""}\n${text}`;
}
