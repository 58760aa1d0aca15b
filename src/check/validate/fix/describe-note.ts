import type { RootContent } from "mdast";
import { toHeadline, toTitle } from "../../../text/headline.js";
import { oneLine } from "../../../text/lines.js";
import { listNodes, parseMarkdown, sourceOf } from "../../../text/markdown/parse.js";

const MARKUP = /<!--.*?-->|^\[[ xX]\] |(?<=\n)[ \t]*> ?/gs;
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

/** The heading that opens the note, and its paragraphs and lists, without code, tables or comments. */
function readProse(body: string): { heading: string; paragraphs: string[] } {
  const blocks = parseMarkdown(body)?.children ?? [];
  const textOf = (block: RootContent): string =>
    listNodes({ type: "root", children: [block] })
      .filter((node) => node.type === "paragraph")
      .map((node) => sourceOf(body, node).replace(MARKUP, "").trim())
      .filter((text) => WORD.test(text) && !NOT_PROSE.test(text))
      .join("\0")
      // List items seldom end in a stop, and would run into each other on one line.
      .replace(/(?<![.!?:;,。！？：；，])\0/g, ";\n")
      .replaceAll("\0", "\n");
  const opening = blocks.find((block) => block.type === "heading" || textOf(block) !== "");
  const heading = opening?.type === "heading" ? opening.children.map((node) => sourceOf(body, node)).join("") : "";
  return { heading: oneLine(heading), paragraphs: blocks.map(textOf).filter(Boolean) };
}
