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
const TEXT_STARTS = [
  // One `#` starts a comment in too many languages to tell anything.
  /^#{2,6} +\S/,
  /^(?:[-*] |\d+\. )?\*\*[^*]+\*\*/,
  /^\[[^\]]+\]: \S+$/,
  /^(?:[-*] |\d+\. )?\p{Lu}\p{Ll}*(?: [^;={}]+[.:]|:)$/u,
  /^\p{Lu}\p{Ll}+(?: \p{Ll}+,?){2} [^;={}]+$/u,
  /^(?:[-*] |\d+\. )?["「]?\p{Lo}[^;={}]+[。：.:]$/u,
];
/** Looking further for a lost end would make a file of nothing but openings quadratic. */
const LONGEST_REPAIR = 500;

export function readFence(line: string): Fence | undefined {
  const [, prefix = "", marks, info = ""] = FENCE.exec(line) ?? [];
  if (!marks || (marks.startsWith("`") && info.includes("`"))) return undefined;
  return { prefix, marks, info: info.trim() };
}

/** The index of the next fence line that could end the one opened at `start`, were it bare; or the text's end. */
function findPeer(lines: Line[], start: number, open: Fence): number {
  for (let index = start + 1; index < lines.length; index += 1) {
    const fence = fenceAt(lines, index);
    const isLevel = fence && fence.prefix.trim() === "" && fence.prefix.length < open.prefix.length + 4;
    if (isLevel && fence.marks.startsWith(open.marks)) return index;
  }
  return lines.length;
}

/** Makes fences what their author meant: closes one left open, and lengthens one that holds others. */
export function repairFences(source: Line[]): Line[] {
  const lines = [...source];
  for (let start = 0; start < lines.length; start += 1) {
    const open = fenceAt(lines, start);
    if (!open || isIndentedCode(lines, start, open)) continue;
    const peer = findPeer(lines, start, open);
    const inside = lines.slice(start + 1, peer);
    const resumed = findResumption(inside);
    const isMarkdown = MARKDOWN_INFO.test(open.info);
    const isClosed = fenceAt(lines, peer)?.info === "";
    const mayNest = !isClosed && (isMarkdown || !open.info || resumed === undefined);
    const outerEnd = mayNest ? findOuterEnd(lines, start, open) : undefined;
    if (outerEnd !== undefined) {
      lengthen(lines, start, outerEnd, open);
      start = outerEnd;
    } else if (isClosed && (resumed === undefined || isMarkdown || !isOutOfStep(lines, peer, open))) start = peer;
    else {
      start += 2 + inside.slice(0, resumed).findLastIndex(({ text }) => text.trim() !== "");
      const text = open.prefix.replace(/\S/g, " ") + open.marks;
      lines.splice(start, 0, { text, number: lines[start - 1]?.number ?? 0 });
    }
  }
  return lines;
}

function fenceAt(lines: Line[], index: number): Fence | undefined {
  return readFence(lines[index]?.text ?? "");
}

function isIndentedCode(lines: Line[], index: number, { prefix }: Fence): boolean {
  if (!/^(?: {4}|\t)/.test(prefix)) return false;
  const above = lines.slice(Math.max(0, index - LONGEST_REPAIR), index);
  return !/^ *(?:[-*+]|\d+[.)]) /.test(above.findLast(({ text }) => /^ {0,1}\S/.test(text))?.text ?? "");
}

/** Whether an odd number of bare fences follows `end`, which then opens a block instead of ending one. */
function isOutOfStep(lines: Line[], end: number, open: Fence): boolean {
  let bare = 0;
  let last = end;
  for (let next = findPeer(lines, end, open); fenceAt(lines, next)?.info === ""; next = findPeer(lines, next, open)) {
    if (next > end + LONGEST_REPAIR) return false;
    bare += 1;
    last = next;
  }
  return bare % 2 === 1 && findOuterEnd(lines, last, open) === undefined;
}

/** The end of a fence whose inner fences each name their language. */
function findOuterEnd(lines: Line[], start: number, open: Fence): number | undefined {
  const last = Math.min(lines.length, start + LONGEST_REPAIR);
  let depth = 1;
  for (let index = findPeer(lines, start, open); index < last; index = findPeer(lines, index, open)) {
    depth += fenceAt(lines, index)?.info ? 1 : -1;
    if (depth > 0) continue;
    // A bare fence that has a blank line above and text below opens a block.
    const opens = lines[index - 1]?.text.trim() === "" && Boolean(lines[index + 1]?.text.trim());
    return opens ? undefined : index;
  }
  return undefined;
}

function lengthen(lines: Line[], start: number, end: number, open: Fence): void {
  const longest = Math.max(...lines.slice(start, end + 1).map(({ text }) => readFence(text)?.marks.length ?? 0));
  const marks = open.marks.charAt(0).repeat(longest + 1);
  for (const index of [start, end]) {
    const line = lines[index];
    if (line) lines[index] = { ...line, text: line.text.replace(/`+|~+/, marks) };
  }
}

/** Where text seems to go on: at a heading or a sentence after a blank line. */
function findResumption(inside: Line[]): number | undefined {
  const index = inside.findIndex(
    ({ text }, at) => inside[at - 1]?.text.trim() === "" && TEXT_STARTS.some((start) => start.test(text)),
  );
  if (index === -1) return undefined;
  return inside[index - 2]?.text === "---" ? index - 2 : index;
}
