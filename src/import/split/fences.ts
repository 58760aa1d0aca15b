/** `number` is the line's place in its file. A line that we add has the number of the one before. */
export interface Line {
  text: string;
  number: number;
}

interface Fence {
  /** Indentation, with a list marker if the fence opens an item. */
  prefix: string;
  marks: string;
  info: string;
}

const FENCE = /^([ \t]*(?:(?:[-*+]|\d{1,9}[.)]) +)?)(`{3,}(?!`)|~{3,}(?!~))(.*)$/;
const MARKDOWN_INFO = /^(?:markdown|mdx?|mdc)\b/i;
// One `#` starts a comment in too many languages to tell anything.
const SUBHEADING = /^#{2,6} +\S/;
const PROSE = /^(?:[-*] |\d+\. |\*\*)?(?:\p{Lu}\p{Ll}* [^;={}]+[.:]|\p{Lo}[^;={}]+[。：.:])\**$/u;
/** Looking further for a lost end would make a file of nothing but openings quadratic. */
const LONGEST_REPAIR = 500;

export function readFence(line: string): Fence | undefined {
  const [, prefix = "", marks, info = ""] = FENCE.exec(line) ?? [];
  if (!marks || (marks.startsWith("`") && info.includes("`"))) return undefined;
  return { prefix, marks, info: info.trim() };
}

/** The index of the line that ends the fence opened at `start`, or -1. */
export function findFenceEnd(lines: Line[], start: number): number {
  const open = readFence(lines[start]?.text ?? "");
  for (let index = start + 1; open && index < lines.length; index += 1) {
    if (readPeer(lines[index], open)?.info === "") return index;
  }
  return -1;
}

/** Makes fences what their author meant: closes one left open, and lengthens one that holds others. */
export function repairFences(source: Line[]): Line[] {
  const lines = [...source];
  let isUnbalanced = endsInFence(lines);
  for (let start = 0; start < lines.length; start += 1) {
    const open = readFence(lines[start]?.text ?? "");
    if (!open || isIndentedCode(lines, start, open)) continue;
    const end = findFenceEnd(lines, start);
    const inside = lines.slice(start + 1, end === -1 ? undefined : end);
    const nextOpening = inside.findIndex((line) => readPeer(line, open));
    const isMarkdown = MARKDOWN_INFO.test(open.info);
    const outerEnd = nextOpening !== -1 && (isMarkdown || !open.info) ? findOuterEnd(lines, start, open) : -1;
    const hasSwallowed = isUnbalanced && !isMarkdown && inside.some((_, index) => isSubheading(inside, index));
    if (outerEnd !== -1 && !hasSwallowed) {
      for (const index of [start, outerEnd]) lengthen(lines, index, open);
      start = outerEnd;
    } else if (end === -1 || nextOpening !== -1 || hasSwallowed) {
      start += 1 + guessLength(nextOpening === -1 ? inside : inside.slice(0, nextOpening));
      const text = open.prefix.replace(/\S/g, " ") + open.marks;
      lines.splice(start, 0, { text, number: lines[start - 1]?.number ?? 0 });
      isUnbalanced &&= endsInFence(lines.slice(start + 1, start + LONGEST_REPAIR));
    } else start = end;
  }
  return lines;
}

/** A fence line that could end `open`, were it bare. */
function readPeer(line: Line | undefined, open: Fence): Fence | undefined {
  const fence = readFence(line?.text ?? "");
  const isLevel = fence && fence.prefix.trim() === "" && fence.prefix.length < open.prefix.length + 4;
  return isLevel && fence.marks.startsWith(open.marks) ? fence : undefined;
}

function isIndentedCode(lines: Line[], index: number, { prefix }: Fence): boolean {
  if (!/^(?: {4}|\t)/.test(prefix)) return false;
  const above = lines.slice(Math.max(0, index - LONGEST_REPAIR), index);
  return !/^ *(?:[-*+]|\d+[.)]) /.test(above.findLast(({ text }) => /^ {0,1}\S/.test(text))?.text ?? "");
}

function endsInFence(lines: Line[]): boolean {
  for (let index = 0; index < lines.length; index += 1) {
    if (!readFence(lines[index]?.text ?? "")) continue;
    index = findFenceEnd(lines, index);
    if (index === -1) return true;
  }
  return false;
}

function findOuterEnd(lines: Line[], start: number, open: Fence): number {
  let depth = 1;
  for (let index = start + 1; index < start + LONGEST_REPAIR; index += 1) {
    const fence = readPeer(lines[index], open);
    if (fence) depth += fence.info ? 1 : -1;
    if (depth === 0) return index;
  }
  return -1;
}

function lengthen(lines: Line[], index: number, { marks }: Fence): void {
  const line = lines[index];
  if (line) lines[index] = { ...line, text: line.text.replace(marks, marks + marks.charAt(0)) };
}

function isSubheading(lines: Line[], index: number): boolean {
  return SUBHEADING.test(lines[index]?.text ?? "") && lines[index - 1]?.text.trim() === "";
}

/** Code ends where a heading or a sentence follows a blank line. */
function guessLength(inside: Line[]): number {
  const resumed = inside.findIndex(
    ({ text }, index) => isSubheading(inside, index) || (inside[index - 1]?.text.trim() === "" && PROSE.test(text)),
  );
  return inside.slice(0, resumed === -1 ? undefined : resumed).findLastIndex(({ text }) => text.trim() !== "") + 1;
}
