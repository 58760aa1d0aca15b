import type { Reading } from "../piece.js";
import type { Block } from "./blocks.js";
import { findSentenceEnds, toLabel, toPlain } from "./wording.js";

const CONTENTS_HEADING = /^(?:(?:table of )?contents|toc|index|目录|目錄|目次|목차)$/i;
const ANCHOR_LINE = /^[ \t]*(?:[-*+]|\d+[.)]) +\**\[[^\]]+\]\(#[^)]*\)\**\s*$/;
const IMAGE = /\[!\[[^[\]]*\][([][^()[\]]*[)\]]\][([][^()[\]]*[)\]]|!\[[^[\]]*\]\([^()]*\)/g;
const BADGE = /shields\.io|badge|^\[!\[/i;
const LAYOUT_TAG = /<\/?(?:div|p|br|hr|center)\b[^<>]*>/gi;
const THIS_FILE =
  /^(?:this (?:file|document)|本文件|本文档|此文件|该文件|この(?:ファイル|ドキュメント)|이 (?:파일|문서))/i;
const AGENT = /\b(?:claude|gemini|codex|copilot|cursor|AI|LLMs?|agents?|assistants?)\b/i;
const GUIDANCE =
  /\b(?:provides?|contains?|gives?) .{0,30}(?:guid|instruct|context)|提供|ガイド|ガイダンス|指針|가이드|지침|안내/i;
const INSTRUCTS = /\b(?:must|never|always|not|only|but)\b|必须|不要|禁止|ください|반드시/i;
const DEFINITION_LABEL = /^\s*(\[[^\]]+\]):/;

interface Sifted {
  content: Block[];
  definitions: Block[];
  skipped: Reading["skipped"];
}

/** Parts what a file says from what only dresses it. */
export function siftBlocks(blocks: Block[]): Sifted {
  const sifted: Sifted = { content: [], definitions: [], skipped: [] };
  for (const [index, block] of blocks.entries()) {
    const reason = findReason(block, blocks[index + 1]);
    if (reason) sifted.skipped.push({ lines: block.lines, reason });
    else (block.type === "definition" ? sifted.definitions : sifted.content).push(block);
  }
  return sifted;
}

/** The definitions that the text's reference links need. */
export function findDefinitions(text: string, definitions: Block[]): Block[] {
  const folded = text.toLowerCase().replace(/\s+/g, " ");
  return definitions.filter((block) => {
    const label = DEFINITION_LABEL.exec(block.text)?.[1];
    return label !== undefined && folded.includes(label.toLowerCase().replace(/\s+/g, " "));
  });
}

function findReason(block: Block, next: Block | undefined): string | undefined {
  const { type, text } = block;
  if (type === "break") return "a divider";
  if (type === "html" && isComment(text.trim())) return "an HTML comment";
  if (type === "html" && text.replace(LAYOUT_TAG, "").trim() === "") return "HTML layout";
  if (type === "html" && BADGE.test(text) && toPlain(text) === "") return "badges";
  if (type === "prose" && BADGE.test(text) && text.replace(IMAGE, "").trim() === "") return "badges";
  if (type === "prose" && isBoilerplate(toPlain(text))) return "boilerplate about the file itself";
  const namesContents = next && isContents(next) && CONTENTS_HEADING.test(toLabel(text));
  return namesContents || isContents(block) ? "a table of contents" : undefined;
}

function isComment(text: string): boolean {
  return text.startsWith("<!--") && text.indexOf("-->") === text.length - 3;
}

function isContents({ type, text }: Block): boolean {
  return type === "item" && text.split("\n").every((line) => line.trim() === "" || ANCHOR_LINE.test(line));
}

function isBoilerplate(text: string): boolean {
  const isOneSentence = text.length < 200 && findSentenceEnds(text).every((end) => end === text.length);
  return isOneSentence && [THIS_FILE, AGENT, GUIDANCE].every((part) => part.test(text)) && !INSTRUCTS.test(text);
}
