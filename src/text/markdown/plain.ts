import type { Nodes } from "mdast";
import { oneLine, shorten } from "../lines.js";
import { splitSentences } from "../sentences.js";
import { listNodes, parseMarkdown } from "./parse.js";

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
