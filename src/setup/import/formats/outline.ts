import { parseMarkdown } from "../../../text/markdown/parse.js";
import type { Lines } from "../piece.js";

/** A heading and everything below it. */
export interface Chapter {
  title: string;
  depth: number;
  lines: Lines;
}

const PARSE_LIMIT_MS = 10_000;

/** The top-level blocks of a text, with a list's items counted singly. */
export function listBlocks(text: string): Array<{ type: string; depth: number; lines: Lines }> {
  const nodes = parseMarkdown(text, PARSE_LIMIT_MS)?.children ?? [];
  return nodes
    .flatMap((node): typeof nodes => (node.type === "list" ? node.children : [node]))
    .map((node) => ({
      type: node.type,
      depth: node.type === "heading" ? node.depth : 0,
      lines: [node.position?.start.line ?? 1, node.position?.end.line ?? 1],
    }));
}

export function listChapters(text: string): Chapter[] {
  const all = text.trimEnd().split("\n");
  const chapters: Chapter[] = [];
  const open: Chapter[] = [];
  for (const { depth, lines } of listBlocks(text).filter(({ type }) => type === "heading")) {
    const [first] = lines;
    while ((open.at(-1)?.depth ?? 0) >= depth) (open.pop() as Chapter).lines[1] = lastFilled(all, first - 1);
    const chapter: Chapter = { title: headingText(all[first - 1] ?? ""), depth, lines: [first, all.length] };
    chapters.push(chapter);
    open.push(chapter);
  }
  return chapters;
}

export function headingText(line: string): string {
  return line
    .trim()
    .replace(/^#+|\*\*| #+$/g, "")
    .trim();
}

function lastFilled(all: string[], line: number): number {
  let last = line;
  while (all[last - 1]?.trim() === "") last--;
  return last;
}

/** Without those that lie within another. */
export function outermost<Part extends { lines: Lines }>(parts: readonly Part[]): Part[] {
  let end = 0;
  return parts.filter(({ lines: [first, last] }) => {
    if (first <= end) return false;
    end = last;
    return true;
  });
}

export function sliceLines(text: string, [first, last]: Lines): string {
  return text
    .split("\n", last)
    .slice(first - 1)
    .join("\n");
}

/** Empties lines, so that all others keep their numbers. */
export function blankLines(text: string, ranges: readonly Lines[]): string {
  const all = text.split("\n");
  for (const [first, last] of ranges) all.fill("", first - 1, last);
  return all.join("\n");
}

/** Empties all other lines. */
export function keepLines(text: string, lines: Lines): string {
  return "\n".repeat(lines[0] - 1) + sliceLines(text, lines);
}
