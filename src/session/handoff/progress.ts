import type { ListItem, Nodes, RootContent } from "mdast";
import { HANDOFF_FILE } from "../../store/layout.js";
import { detectLineEnd } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { byCodeUnit, oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { listNodes, parseMarkdown } from "../../text/markdown/parse.js";
import { escapeMarkdown } from "../../text/markdown/write.js";
import { assertFileSize } from "../../text/paths.js";

export const SECTIONS = ["done", "next", "blocked"] as const;
export type SectionName = (typeof SECTIONS)[number];

/** English, Chinese, Japanese and Korean, as `toLetters` gives them. */
const HEADINGS: Record<SectionName, string> = {
  done: "done completed finished 已完成 完成 完了 完了済み 完了したこと やったこと 완료 완료됨 완료한일 한일",
  next: "next nextsteps nextup todo 下一步 接下来 接下來 待办 待辦 次 次にやること 次の作業 次のステップ 다음 다음단계 다음할일 할일",
  blocked: "blocked blockers 阻塞 阻塞项 受阻 ブロック ブロック中 ブロッカー 保留 保留中 막힘 차단 차단됨 블로커 보류",
};
const PARSE_LIMIT_MS = 2000;
const MARKER = /^[ \t]*(?:[-*+]|\d+[.)])/;
const CHECKBOX = /^\[[ xX]\] /;

interface ProgressItem {
  /** Without markup. */
  text: string;
  /** Its indentation and bullet or number. */
  marker: string;
  /** Whole lines, with the last one's end. */
  start: number;
  end: number;
}

export interface Section {
  depth: number;
  items: ProgressItem[];
  /** The end of its last line that is not blank. */
  end: number;
}

/** A section runs from its heading to the next heading of any level. Of two with one name, the first counts. */
export function readSections(text: string): Partial<Record<SectionName, Section>> {
  assertFileSize(Buffer.byteLength(text), HANDOFF_FILE);
  const tree = parseMarkdown(text, PARSE_LIMIT_MS);
  if (!tree) throw new MemrepoError("too-complex", `${HANDOFF_FILE} is too long or too nested to read. Shorten it.`);
  const sections: Partial<Record<SectionName, Section>> = {};
  let current: Section | undefined;
  for (const node of tree.children) {
    if (node.type === "heading") {
      const name = nameSection(plainText(node));
      current = name && !sections[name] ? { depth: node.depth, items: [], end: 0 } : undefined;
      if (name && current) sections[name] = current;
    }
    if (!current) continue;
    current.end = lineSpan(text, node).end;
    if (node.type === "list") for (const item of node.children) current.items.push(toItem(text, item));
  }
  return sections;
}

/** Emoji, numbering and a second language, as in `1. ✅ 已完成 (Done)`, do not count. */
function nameSection(heading: string): SectionName | undefined {
  const [first = ""] = heading
    .normalize("NFKC")
    .toLowerCase()
    .split(/(?<=\p{L} ?)[(/|]/u)
    .map(toLetters);
  return SECTIONS.find((name) => HEADINGS[name].split(" ").includes(first));
}

function toLetters(text: string): string {
  return text.replace(/\P{L}/gu, "");
}

function toItem(text: string, item: ListItem): ProgressItem {
  const { start, end } = lineSpan(text, item);
  const [first] = item.children;
  const marker = MARKER.exec(text.slice(start, end))?.[0] ?? "-";
  return { text: first ? plainText(first).replace(CHECKBOX, "") : "", marker, start, end };
}

function plainText(node: RootContent): string {
  const nodes = listNodes({ type: "root", children: [node] });
  return oneLine(nodes.map((part) => ("value" in part ? part.value : part.type === "break" ? " " : "")).join(""));
}

function lineSpan(text: string, { position }: Nodes): { start: number; end: number } {
  const { offset = 0, column = 1 } = position?.start ?? {};
  const restOfLine = /[^\r\n]*(?:\r\n|\n|\r)?/y;
  restOfLine.lastIndex = Math.max(offset, (position?.end.offset ?? 0) - 1);
  restOfLine.test(text);
  return { start: offset - column + 1, end: restOfLine.lastIndex };
}

const TITLES: Record<SectionName, string> = { done: "Done", next: "Next", blocked: "Blocked" };
const NEW_FILE = `# Progress\n${SECTIONS.map((name) => `\n## ${TITLES[name]}\n`).join("")}`;
const MOST_DONE = 20;
const DATED = / \((\d{4}-\d\d-\d\d)\)$/;

export interface ProgressChange {
  /** Appended with the date, and taken out of Next and Blocked. */
  done?: List;
  /** Replaces the list. An empty one clears it. */
  next?: List;
  blocked?: List;
}

export interface EditedProgress {
  text: string;
  /** The oldest items of Done, which made room. */
  dropped: string[];
}

/** Changes the three lists of a hand-off note, and no other byte. The caller checks that the items are safe to commit. */
export function editProgress(before: string, change: ProgressChange, day: string): EditedProgress {
  const done = toTexts(change.done);
  let text = before;
  for (const name of SECTIONS) {
    const texts = toTexts(change[name]);
    if (texts.length > 0 && text.trim() === "") text = NEW_FILE;
    const items = itemsOf(text, name);
    if (name === "done") {
      const known = new Set(items.map((item) => toKey(item.text)));
      const dated = done.map((item) => `${item} (${day})`).filter((item) => !known.has(toKey(item)));
      text = addItems(text, name, dated);
    } else if (change[name] === undefined) {
      const finished = items.filter((item) => done.some((other) => toKey(other) === toKey(item.text)));
      text = removeItems(text, finished);
    } else if (items.map((item) => item.text).join("\n") !== texts.join("\n")) {
      // The new items go in first, so that they take the place and the bullet of the old.
      text = removeItems(addItems(text, name, texts, 1), items);
    }
  }
  const dropped = done.length > 0 ? findSurplus(itemsOf(text, "done"), day) : [];
  return { text: removeItems(text, dropped), dropped: dropped.map((item) => item.text) };
}

function toTexts(list: List | undefined): string[] {
  return asList(asList(list).map((item) => oneLine(item.toWellFormed())));
}

function itemsOf(text: string, name: SectionName): ProgressItem[] {
  return readSections(text)[name]?.items ?? [];
}

function toKey(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[\s`]|[.。]$/g, "");
}

/** Only dated items of earlier days go, since git is likely to hold those. */
function findSurplus(items: ProgressItem[], day: string): ProgressItem[] {
  const dayOf = ({ text }: ProgressItem): string => DATED.exec(text)?.[1] ?? day;
  const earlier = items.filter((item) => dayOf(item) < day).sort((a, b) => byCodeUnit(dayOf(a), dayOf(b)));
  return earlier.slice(0, Math.max(0, items.length - MOST_DONE));
}

function addItems(before: string, name: SectionName, texts: string[], firstNumber?: number): string {
  if (texts.length === 0) return before;
  const lineEnd = detectLineEnd(before);
  const sections = readSections(before);
  const section = sections[name];
  const last = section?.items.at(-1);
  const lines = texts.map((text, index) => {
    const marker = last?.marker.replace(/\d+/, (number) => String((firstNumber ?? Number(number) + 1) + index));
    return `${marker ?? "-"} ${escapeMarkdown(text).replace(/^(\d+)([.)])(?= |$)/, "$1\\$2")}${lineEnd}`;
  });
  const at = last?.end ?? section?.end ?? before.length;
  const [head, tail] = [before.slice(0, at), before.slice(at)];
  const heading = `${"#".repeat(Object.values(sections)[0]?.depth ?? 2)} ${TITLES[name]}`;
  const after = [
    /[\r\n]$/.test(head) ? head : head + lineEnd,
    section ? "" : lineEnd + heading + lineEnd,
    last ? "" : lineEnd,
    ...lines,
    last || /^(?:[\r\n]|$)/.test(tail) ? tail : lineEnd + tail,
  ].join("");
  if (itemsOf(after, name).length === (section?.items.length ?? 0) + texts.length) return after;
  throw new MemrepoError(
    "unclosed-block",
    `${HANDOFF_FILE} has a code block or comment that is never closed, and would swallow the new items. Close it.`,
  );
}

function removeItems(before: string, items: ProgressItem[]): string {
  let text = before;
  for (const { start, end } of items.toSorted((a, b) => b.start - a.start)) {
    const [head, tail] = [text.slice(0, start), text.slice(end)];
    // An item between blank lines takes one of them along.
    const blank = /^(?:[\r\n]|$)/.test(tail) ? /(?:\n(\r?\n)|\r(\r))$/.exec(head.slice(-3)) : null;
    text = head.slice(0, head.length - (blank?.[1] ?? blank?.[2] ?? "").length) + tail;
  }
  return text;
}
