import type { Root, RootContent } from "mdast";
import { parseMarkdown } from "../../../text/markdown/parse.js";
import { countTokens } from "../../../text/tokens.js";
import type { Lines } from "../piece.js";
import { type Line, repairFences } from "./fences.js";

/** Whole lines of the source that are never parted. A list is a run of items. */
export interface Block {
  type: "heading" | "prose" | "item" | "code" | "table" | "html" | "definition" | "break";
  text: string;
  lines: Lines;
  /** Of a heading; 0 otherwise. */
  depth: number;
}

/** A bold line ranks below every real heading. */
export const BOLD_DEPTH = 7;

type Span = Pick<Block, "type"> & { start: number; end: number; depth?: number };

/** Generous, so that a busy machine splits a file as an idle one does. */
const PARSE_LIMIT_MS = 3000;
const LINE_START = 80;
const LONGEST_PARAGRAPH = 1500;
const HTML_HEADING = /^<h([1-6])\b[^<>]*>[^\n]*<\/h\1>$/i;
const BOLD_LINE = /^(?:\*\*([^*]{1,80})\*\*|__([^_]{1,80})__)[:：]? *$/;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[ |:-]+$/;
const TYPES: Partial<Record<RootContent["type"], Block["type"]>> = {
  code: "code",
  html: "html",
  definition: "definition",
  thematicBreak: "break",
};

export function readBlocks(text: string, firstLine: number): Block[] {
  const lines = repairFences(text.split("\n").map((line, index) => ({ text: line, number: firstLine + index })));
  const parse = (width: number): Root | undefined =>
    parseMarkdown(
      lines.map(({ text }) => (text.length > width ? `${text.slice(0, width)}…` : text)).join("\n"),
      PARSE_LIMIT_MS,
    );
  // Where the parser gives up, the starts of the lines still tell the blocks. Failing that, all is kept as prose.
  const tree = parse(Number.POSITIVE_INFINITY) ?? parse(LINE_START);
  const spans = tree ? tree.children.flatMap((node) => toSpans(node, lines)) : proseSpans(lines, 0, lines.length);
  let taken = 0;
  return spans.flatMap(({ type, start, end, depth = 0 }) => {
    // A setext heading's position takes in the definitions above it.
    const all = lines.slice(Math.max(start, taken), end);
    const own = all.slice(0, all.findLastIndex((line) => line.text.trim() !== "") + 1);
    const [first, last] = [own[0], own.at(-1)];
    taken = end;
    if (!first || !last) return [];
    return { type, depth, text: own.map((line) => line.text).join("\n"), lines: [first.number, last.number] };
  });
}

/** The source again, with one blank line wherever it had any. */
export function joinBlocks(blocks: Block[]): string {
  const gapBefore = (block: Block, before: Block | undefined): string => {
    if (!before) return "";
    return block.lines[0] === before.lines[1] + 1 ? "\n" : "\n\n";
  };
  return blocks.map((block, index) => gapBefore(block, blocks[index - 1]) + block.text).join("");
}

export function sizeOf(blocks: Block[]): number {
  return blocks.reduce((sum, block) => sum + countTokens(block.text), 0);
}

function toSpans(node: RootContent, lines: Line[]): Span[] {
  const start = (node.position?.start.line ?? 1) - 1;
  const end = node.position?.end.line ?? 0;
  if (node.type === "list") return node.children.flatMap((item) => toSpans(item, lines));
  if (node.type === "listItem") return [{ type: "item", start, end }];
  // Text with a divider right under it is a setext heading only by accident.
  const isAccident = node.type === "heading" && end - start > 1 && !isSetextTitle(lines.slice(start, end - 1));
  if (node.type === "heading" && !isAccident) return [{ type: "heading", start, end, depth: node.depth }];
  if (isAccident) return [...paragraphSpans(lines, start, end - 1), { type: "break", start: end - 1, end }];
  if (node.type === "paragraph") return paragraphSpans(lines, start, end);
  const depth = node.type === "html" && HTML_HEADING.exec(node.value.trim())?.[1];
  if (depth) return [{ type: "heading", start, end, depth: Number(depth) }];
  return [{ type: TYPES[node.type] ?? "prose", start, end }];
}

function isSetextTitle(lines: Line[]): boolean {
  return lines.length === 1 && lines.every(({ text }) => text.length <= 100 && !/[.。|]$/.test(text.trim()));
}

function paragraphSpans(lines: Line[], start: number, end: number): Span[] {
  const bold = BOLD_LINE.exec(lines[start]?.text ?? "");
  const isHeading = bold && !/[.。!！]$/.test(bold[1] ?? bold[2] ?? "");
  const from = isHeading ? start + 1 : start;
  // CommonMark has no tables: they are paragraphs, with their lead-in if no blank line parts them.
  const rule = lines.slice(from, end).findIndex((line) => TABLE_RULE.test(line.text));
  const table = rule < 1 ? end : from + rule - 1;
  return [
    { type: "heading", start, end: from, depth: BOLD_DEPTH },
    ...proseSpans(lines, from, table),
    { type: "table", start: table, end },
  ];
}

/** A wall of text may be parted wherever a line ends a sentence. */
function proseSpans(lines: Line[], start: number, end: number): Span[] {
  const own = lines.slice(start, end);
  const isWall = own.reduce((sum, { text }) => sum + text.length, 0) > LONGEST_PARAGRAPH;
  const ends = isWall ? own.flatMap(({ text }, index) => (/[.!?。！？]$/.test(text) ? start + index + 1 : [])) : [];
  return [...ends, end].map((stop, index) => ({ type: "prose", start: ends[index - 1] ?? start, end: stop }));
}
