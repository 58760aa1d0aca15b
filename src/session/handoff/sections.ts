import type { ListItem, Nodes, RootContent } from "mdast";
import { HANDOFF_FILE } from "../../store/layout.js";
import { MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import { listNodes, parseMarkdown } from "../../text/markdown/parse.js";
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

export interface ProgressItem {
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
