import type { Nodes, Root } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { oneLine, shorten } from "../lines.js";
import { runInTime } from "../run-in-time.js";
import { splitSentences } from "../sentences.js";

const PARSERS = { body: unified().use(remarkParse), file: unified().use(remarkParse).use(remarkFrontmatter) };

/**
 * The CommonMark tree of a body, or of a whole file with its header.
 * Undefined when it is too long or too nested to parse in time; say so to the user.
 */
export function parseMarkdown(text: string, limitMs = 1000, kind: "body" | "file" = "body"): Root | undefined {
  // The parser is super-linear on nested lists, quotes and brackets, so a size limit would not bound it.
  return runInTime(() => PARSERS[kind].parse(text), limitMs);
}

/** Every node, in the order of the text. No recursion, since a tree may be deeper than the stack. */
export function listNodes(tree: Nodes): Nodes[] {
  const nodes: Nodes[] = [];
  const pending: Nodes[] = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return nodes;
}

/** A node's text as it was typed. */
export function sourceOf(text: string, { position }: Nodes): string {
  return text.slice(position?.start.offset, position?.end.offset);
}

/** The text with spaces in place of its fenced code, so that offsets and lines stay. */
export function blankFences(text: string): string {
  const tree = /```|~~~/.test(text) ? parseMarkdown(text) : undefined;
  let blanked = text;
  for (const node of tree ? listNodes(tree) : []) {
    const code = node.type === "code" ? sourceOf(text, node) : "";
    const start = node.position?.start.offset ?? 0;
    if (/^[`~]/.test(code))
      blanked = blanked.slice(0, start) + code.replace(/[^\r\n]/g, " ") + blanked.slice(start + code.length);
  }
  return blanked;
}

const SUMMARY_LENGTH = 280;
const UNSPACED = "[\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}，。、]";
/** Chinese and Japanese take no space where a line was wrapped. */
const UNSPACED_WRAP = new RegExp(`(?<=${UNSPACED})\\n(?=${UNSPACED})`, "gu");
/** The first line of a callout, in Obsidian and on GitHub, or only its mark where no line follows. */
const CALLOUT = /^\[![\w-]+\][-+]?(?:.*\n)?/;
/** CommonMark has no tables, so one is the end of a paragraph. */
const TABLE = /^\|.*|^[^\n]*\n[ :-]*-\s*\|[ |:-]*$.*/ms;

/** The words of some Markdown on one line, with no markup but that of code spans. */
export function toPlain(markdown: string): string {
  const tree = parseMarkdown(markdown);
  return oneLine(tree ? wordsOf(tree) : markdown);
}

/** The text of a node, in its own lines. */
export function wordsOf(node: Nodes): string {
  const words = listNodes(node).map((part) => {
    if (part.type === "inlineCode") return `\`${part.value}\``;
    // CommonMark leaves bold marks as text between CJK punctuation and a letter.
    if (part.type === "text") return part.value.replace(/(?<!\/)\*\*(?![/ ])([^*]+)\*\*/g, "$1");
    // A tag such as <dialog> in a sentence is being talked about.
    if (part.type === "html") return /^<[\w-]+>$/.test(part.value) ? part.value : "";
    return part.type === "paragraph" || part.type === "break" ? "\n" : "";
  });
  return words.join("").trim().replace(UNSPACED_WRAP, "");
}

/** The first sentence of prose in some blocks, be it in a list or a quote. Code and tables have none. */
export function firstSentence(blocks: readonly Nodes[]): string | undefined {
  for (const node of blocks.flatMap(listNodes)) {
    if (node.type !== "paragraph") continue;
    const text = oneLine(
      wordsOf(node)
        .replace(CALLOUT, "")
        .replace(TABLE, "")
        .replace(/!\[\[.*?\]\]|^\[[ xX]\] /g, ""),
    );
    if (!/[\p{L}\p{N}]/u.test(text)) continue;
    return shorten(splitSentences(text)[0] ?? text, SUMMARY_LENGTH);
  }
  return undefined;
}
