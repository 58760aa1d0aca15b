import { diffArrays } from "diff";
import { readCommits } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { readHeader } from "../../store/instructions/reach.js";
import { blankLines, teamText } from "../../store/instructions/team-text.js";
import type { Memory } from "../../store/memory/memory.js";
import type { Root } from "../../store/root.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { isExcerpt } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { parseMarkdown } from "../../text/markdown/parse.js";
import type { Lines } from "../../text/markdown/sections.js";

/** A rule that goes back into its file. */
export interface Returning extends Section {
  /** Its original lines come back, and `text` is only what must be added to them. */
  isIntact: boolean;
  text: string;
}

/** A line that is not blank. */
interface Row {
  text: string;
  /** The blank lines above it. */
  gap: string;
  /** Its number in the original, or zero for a line that is not from there. */
  line: number;
  kind: "header" | "heading" | "divider" | "prose";
  /** A comment, an import or a link definition of the team's, which no memory holds. */
  isAside?: boolean;
  depth: number;
  /** Text may go above it: it opens a paragraph or the like, outside any other tool's block. */
  isStart: boolean;
  /** `kept` stands in the file now, `back` comes back, and `gone` does not. */
  fate: "kept" | "back" | "gone";
}

const ASIDE = /^(?:<!-- *[^\s-].*-->|@\S+|\[[^\]]+\]: .+)$/;
const TAIL = /(?:\n[ \t]*)*$/;

/** Puts rules back among the lines of a file. Each line that it has now stays. All texts have LF line ends. */
export function merge(now: string, original: string | undefined, rules: Returning[], others: Section[]): string {
  const rows =
    original === undefined ? inGaps(toRows(now), rules) : align(toRows(original), toRows(now), rules, others);
  for (const rule of rules.filter(({ text }) => text !== "")) insert(rows, rule, rules);
  const isNeeded = ({ kind, fate, depth }: Row, at: number): boolean => {
    if (kind !== "heading" || fate !== "back") return fate !== "gone";
    const end = rows.findIndex((row, index) => index > at && row.isStart && row.depth > 0 && row.depth <= depth);
    const prose = rows.slice(at, end === -1 ? undefined : end).filter((row) => row.kind === "prose");
    return prose.length === 0 || prose.some((row) => row.fate !== "gone");
  };
  const text = rows.filter(isNeeded).map(({ gap, text, line, fate }, at, all) => {
    const above = all[at - 1];
    if (!above) return (fate === "kept" || line === rows[0]?.line ? gap : "") + text;
    const isNeighbour = (fate === "kept" && above.fate === "kept") || (above.line > 0 && line === above.line + 1);
    return `\n${gap || (isNeighbour ? "" : "\n")}${text}`;
  });
  return text.join("") + TAIL.exec(original || now || "\n")?.[0];
}

function toRows(text: string): Row[] {
  const header = readHeader(text).lines ?? [1, 0];
  const lines = text.split("\n");
  const nodes = parseMarkdown(blankLines(text, [header]))?.children ?? [];
  const { blocks } = teamText(text);
  let gap = "";
  return lines.flatMap((text, at): Row[] => {
    if (text.trim() === "") {
      gap += `${text}\n`;
      return [];
    }
    const line = at + 1;
    const node = nodes.findLast(({ position }) => (position?.start.line ?? 0) <= line);
    const depth = node?.type === "heading" ? node.depth : 0;
    const kind = depth ? "heading" : node?.type === "thematicBreak" ? "divider" : "prose";
    const block = blocks.find(({ lines }) => within(lines, line));
    const isStart = node?.position?.start.line === line && (!block || block.lines[0] === line);
    const isAside = ASIDE.test(text) && node?.type !== "code" && !block;
    const row: Row = { text, gap, line, kind, depth, isStart, isAside, fate: "kept" };
    gap = "";
    return [within(header, line) ? { ...row, kind: "header" } : row];
  });
}

/** The rows of both versions in one order. Prose that is missing and is no rule's was deleted on purpose. */
function align(original: Row[], now: Row[], rules: readonly Returning[], others: readonly Section[]): Row[] {
  const ruleAt = (line: number): Returning | undefined =>
    rules.find(({ lines, isIntact }) => isIntact && within(lines, line));
  // A line such as a code fence must not be taken for its like in a rule that is known to be missing.
  const comparator = (old: Row, row: Row): boolean =>
    old.text === row.text && !(old.kind === "prose" && ruleAt(old.line));
  const [rows, fresh, olds]: [Row[], Row[], Row[]] = [[], [], [...original]];
  const title = original.find(({ kind }) => kind !== "header");
  const isRenewed = (row: Row): boolean =>
    row.kind === "header"
      ? now.some(({ kind }) => kind === "header")
      : row === title && row.depth === 1 && now[0]?.depth === 1;
  const fateOf = (row: Row): Row["fate"] => {
    const edited = [...rules, ...others].find(({ lines }) => within(lines, row.line));
    const opens = original.every(
      ({ line, kind }) => kind !== "prose" || !edited || !within([edited.lines[0], row.line], line),
    );
    return !isRenewed(row) &&
      (ruleAt(row.line) || ((row.kind !== "prose" || (row.isAside && now.length === 0)) && opens))
      ? "back"
      : "gone";
  };
  let missing: Row[] = [];
  // New text stays under the heading that it has now, and a new chapter or another tool's block takes in no rule.
  const flush = (): void => {
    const chapter = fresh.findIndex(({ text, depth, isStart }) => isStart && (depth > 1 || text.startsWith("<!--")));
    rows.push(...fresh.splice(0, chapter === -1 ? fresh.length : chapter), ...missing, ...fresh.splice(0));
    missing = [];
  };
  for (const { added, removed, value } of diffArrays(original, now, { comparator })) {
    if (added) fresh.push(...value.map((row) => ({ ...row, line: 0 })));
    else if (removed) missing = olds.splice(0, value.length).map((row) => ({ ...row, fate: fateOf(row) }));
    else {
      const isAfterCut = missing.length > 0;
      flush();
      const same = olds.splice(0, value.length);
      rows.push(...same.map((old, at) => (at === 0 && isAfterCut ? old : { ...old, gap: value[at]?.gap ?? "" })));
    }
  }
  flush();
  return rows;
}

/** Without the original, what stayed in the file fills the lines that no rule names. */
function inGaps(now: Row[], rules: readonly Returning[]): Row[] {
  const taken = rules.map(({ lines }) => lines);
  let line = 0;
  return now.map((row, at) => {
    line += row.gap.split("\n").length;
    const isTop = row.kind === "header" || (row.depth === 1 && now.slice(0, at).every(({ kind }) => kind === "header"));
    if (!isTop) for (const lines of taken) if (within(lines, line)) line = lines[1] + 2;
    return { ...row, line, isStart: row.isStart && !isTop };
  });
}

/** Puts a rule before the next block at or after its lines. It gets a heading, unless the one above is its title. */
function insert(rows: Row[], rule: Returning, rules: readonly Returning[]): void {
  const { memory, lines, isIntact } = rule;
  const isFree = ({ line, isStart }: Row): boolean => {
    const other = rules.find((each) => each.isIntact && within(each.lines, line));
    return other ? other.lines[0] === line : isStart;
  };
  const isOwnHeading = ({ depth, line, text }: Row): boolean =>
    depth > 0 && within(lines, line) && !rule.text.includes(text);
  const found = rows.findIndex(
    (row) => row.line >= (isIntact ? lines[1] + 1 : lines[0]) && isFree(row) && !isOwnHeading(row),
  );
  const at = found === -1 ? rows.length : found;
  const above = rows.slice(0, at).findLast(({ kind, fate }) => kind === "heading" && fate !== "gone");
  const title = bare(memory.title).replace(/…$/, "");
  const isNamed = above && title.endsWith(bare(above.text).replaceAll("`", ""));
  const isIntro = (above?.depth ?? 1) === 1 && bare(memory.summary).startsWith(title);
  const row: Row = { text: rule.text, gap: "\n", line: 0, kind: "prose", depth: 0, isStart: true, fate: "back" };
  const heading: Row = { ...row, text: `## ${oneLine(memory.title)}`, kind: "heading", depth: 2 };
  rows.splice(at, 0, ...(isIntact || isNamed || isIntro || rule.text.startsWith("#") ? [row] : [heading, row]));
}

function within([first, last]: Lines, line: number): boolean {
  return first <= line && line <= last;
}

/** A memory, and the lines of one file that its `source` names. */
export interface Section {
  memory: Memory;
  lines: Lines;
}

/** A file as git's history has it from the time of the import. */
export interface Original {
  bytes: Buffer;
  text: string;
  /** The sections whose memory still says just what their lines do. */
  intact: Section[];
}

const MOST_VERSIONS = 50;
const LINK_TARGET = /(?<=\]\(|\]: )<?(?:[^\s()]*\/(?=[^\s()/]))?([^\s()/>]*)\/?>?/g;
/** In code, and at the end of a glob, `*` and `_` are no emphasis. */
const LAYOUT = /(`[^`\n]+`|\/\*+)|^[ \t]*(?:[-*+]|#+) |\[\[[^[\]|]*\||[\s*_[\]\\;:：]/gm;
const NOT_IMPORTED = /<!--[\s\S]*?-->|^ *(?:#+ .*|\*\*[^*\n]+\*\*:?|.+\n[=-]{3,}|[-*_]{3,}|@\S+|\[[^\]]+\]: .*) *$/gm;

/** The version of a file in which the most sections stand at their lines, and of those the newest. */
export function findOriginal(root: Root, path: string, sections: readonly Section[]): Original | undefined {
  const options = ["--no-renames", `--max-count=${MOST_VERSIONS}`];
  const commits = (root.git && ifPossible(() => readCommits(root.project, options, [path]))) || [];
  const ids = commits.flatMap(({ changes }) =>
    changes.flatMap(({ before, after }) => [after ?? [], before ?? []].flat()),
  );
  let best: Original | undefined;
  for (const bytes of readBlobs(root.project, asList(ids), { env: { GIT_NO_LAZY_FETCH: "1" } })) {
    const text = bytes && ifPossible(() => withoutOwnBlocks(toLf(decodeText(bytes, path))));
    if (!bytes || !text) continue;
    const [lines, whole] = [text.split("\n"), bare(text)];
    const intact = sections.filter(({ memory, lines: [first, last] }) => {
      const said = bare(`${memory.title}\n${memory.summary}\n${memory.body}`);
      const written = lines.slice(first - 1, last).join("\n");
      const prose = linesOf(written.replace(NOT_IMPORTED, ""));
      const isThere = prose.length > 0 ? prose.every((line) => said.includes(line)) : saysAll(bare(written), memory);
      return isThere && saysAll(whole, memory);
    });
    if (!best || intact.length > best.intact.length) best = { bytes, text, intact };
    if (intact.length === sections.length) break;
  }
  return best;
}

/** An export may hold a rule at the very lines that it came from. Each line keeps its number. */
function withoutOwnBlocks(text: string): string {
  const own = teamText(text).blocks.map(({ owner, lines }) => (owner === "memrepo" ? lines : undefined));
  return blankLines(text, own, "<!-- -->");
}

/** A text without what import changes: layout, emphasis, and the folders on the way to a link's target. */
export function bare(text: string): string {
  return text
    .normalize("NFC")
    .replace(LINK_TARGET, "$1")
    .replace(LAYOUT, (_, exact = "") => exact);
}

/** Whether a text, made bare, has all that a memory says. */
export function saysAll(text: string, memory: Memory): boolean {
  const { summary, body } = memory;
  return linesOf(isSummaryDerived(memory) ? body : `${summary}\n${body}`).every((line) => text.includes(line));
}

/** Whether the summary only quotes the body, or repeats the title of a body that has no prose. */
export function isSummaryDerived({ title, summary, body }: Memory): boolean {
  return isExcerpt(summary, body) || (summary === title && body !== "");
}

function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => bare(line) || []);
}
