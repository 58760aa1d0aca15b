import type { RootContent } from "mdast";
import { toLf } from "../encoding.js";
import { type Headline, toTitle } from "../headline.js";
import { oneLine, shorten } from "../lines.js";
import { firstSentence, listNodes, parseMarkdown, wordsOf } from "./parse.js";

/** Lines of a file, 1-based, both ends included. */
export type Lines = [first: number, last: number];

/** What stands under one heading. The body is that text as it was typed, and the summary quotes its first sentence. */
export interface Section extends Headline {
  lines: Lines;
  /** The headings that it stands under, outermost first and its own last. */
  headings: string[];
}

export interface Split {
  sections: Section[];
  skipped: Array<{ lines: Lines; reason: string }>;
}

/** A top-level node, with its whole lines. */
export interface Block {
  node: RootContent;
  text: string;
  lines: Lines;
  /** Of a heading. Any other block has the depth 0 and no label. */
  depth: number;
  label: string;
}

interface Chapter {
  /** The headings that it stands under. */
  path: Block[];
  /** Those of them that no earlier chapter has taken. */
  opening: Block[];
  blocks: Block[];
}

/** With its title, a part of this size fits one reply of a hook. */
const PART_BYTES = 8500;
const COMMENT = /^\s*<!--(?:(?!-->).)*-->\s*$/s;
const TITLE_LENGTH = 100;
/** Generous, so that a busy machine splits a file as an idle one does. */
const PARSE_LIMIT_MS = 3000;
const PAST_LINE_START = /(?<=^.{80}).+/;

/**
 * Splits Markdown at its headings. Every line with text is in one section or in `skipped`.
 * The text has no header: leave empty lines in its place, and lines keep their numbers. `name` is the file's, and
 * `emptied` lists the lines whose text the caller has taken out.
 */
export function splitSections(text: string, name: string, emptied: readonly Lines[] = []): Split {
  const fileName = name.split("/").at(-1) ?? name;
  const { blocks, skipped } = sift(readBlocks(text), fileName, emptied);
  const [top, ...others] = blocks.filter(({ depth }) => depth > 0);
  const fileTitle = top?.depth === 1 && others.every(({ depth }) => depth > 1) ? top : undefined;
  const definitions = blocks.filter(({ node }) => node.type === "definition");
  const sections = listChapters(blocks).flatMap(({ path, opening, blocks: content }) => {
    // The file's own title tells no section from another, so only the first one carries it.
    const named = path.filter(
      (heading, at) => opening.includes(heading) || (at >= path.length - 2 && heading !== fileTitle),
    );
    const heading = named
      .map(({ label }) => label)
      .filter(Boolean)
      .join(": ");
    return partBlocks(content).map((part, at): Section => {
      const sentence = firstSentence(part.map(({ node }) => node)) ?? firstLabel(part);
      const title = shorten(heading || toTitle(sentence ?? "") || fileName || "Untitled", TITLE_LENGTH);
      const own = at === 0 ? opening : [];
      const kept = own.every((above) => isHeldBy(above, title)) ? part : [...own, ...part];
      return {
        title: at > 0 && heading ? `${title} (${at + 1})` : title,
        summary: sentence ?? title,
        body: [joinBlocks(kept), ...findDefinitions(kept, definitions)].join("\n\n"),
        lines: [(own[0] ?? part[0])?.lines[0] ?? 0, part.at(-1)?.lines[1] ?? 0],
        headings: path.map(({ label }) => label).filter(Boolean),
      };
    });
  });
  return { sections, skipped };
}

export function readBlocks(typed: string): Block[] {
  const text = toLf(typed).replace(/^\ufeff/, "");
  const all = text.split("\n");
  // Where the parser gives up, the starts of the lines still tell the blocks. Failing that, all is one block.
  const tree =
    parseMarkdown(text, PARSE_LIMIT_MS) ??
    parseMarkdown(all.map((line) => line.replace(PAST_LINE_START, "…")).join("\n"), PARSE_LIMIT_MS);
  let taken = 0;
  return (tree?.children ?? [{ type: "code", value: text }]).flatMap((node): Block[] => {
    // The position of an underlined heading takes in the definitions above it.
    const start = Math.max(taken, (node.position?.start.line ?? 1) - 1);
    const own = all.slice(start, node.position?.end.line);
    const length = own.findLastIndex((line) => line.trim() !== "") + 1;
    taken = start + length;
    const block = {
      node,
      text: own.slice(0, length).join("\n"),
      lines: [start + 1, taken] as Lines,
      depth: 0,
      label: "",
    };
    if (node.type !== "heading") return length > 0 ? [block] : [];
    const label = oneLine(wordsOf(node)).replaceAll("`", "");
    // A paragraph with a divider right under it is a heading only by accident.
    const isAccident = length > 2 || (length === 2 && /[.。|]$/.test(label));
    if (isAccident) return [{ ...block, node: { type: "paragraph", children: node.children } }];
    return [{ ...block, depth: node.depth, label: label.replace(/ ?[:：]$/, "") }];
  });
}

/** Parts what a file says from what only dresses it. It goes backwards, since a heading is judged by what follows. */
function sift(all: Block[], fileName: string, emptied: readonly Lines[]): { blocks: Block[] } & Pick<Split, "skipped"> {
  const blocks: Block[] = [];
  const skipped: Split["skipped"] = [];
  const gone = emptied.map(([first]) => first);
  for (const block of all.toReversed()) {
    const { node, text, depth, label, lines } = block;
    const next = blocks.at(-1);
    const isBare = depth > 0 && (!next || (next.depth > 0 && next.depth <= depth));
    const peer = isBare
      ? all.find((other) => other.lines[0] > lines[1] && other.depth > 0 && other.depth <= depth)
      : undefined;
    const wasEmptied = isBare && gone.some((line) => line > lines[1] && (!peer || line < peer.lines[0]));
    let reason: string | undefined;
    if (node.type === "thematicBreak") reason = "a divider";
    else if (node.type === "html" && COMMENT.test(text)) reason = "an HTML comment";
    else if (wasEmptied || (depth === 1 && all.length === 1)) reason = "a heading with no text of its own";
    else if (block === all[0] && depth > 0 && label === fileName) reason = "a heading that only names the file";
    if (reason === undefined) blocks.push(block);
    else skipped.push({ lines, reason });
    if (reason && node.type === "html") gone.push(lines[0]);
  }
  return { blocks: blocks.reverse(), skipped: skipped.reverse() };
}

function listChapters(blocks: readonly Block[]): Chapter[] {
  const chapters: Chapter[] = [];
  let [path, opening]: [Block[], Block[]] = [[], []];
  for (const [at, block] of blocks.entries()) {
    const next = blocks[at + 1];
    if (block.depth > 0) path = path.filter(({ depth }) => depth < block.depth);
    // Some people write a rule as a heading, so one with nothing under it is text of the heading above.
    if (block.depth > 0 && next && (next.depth === 0 || next.depth > block.depth)) {
      [path, opening] = [
        [...path, block],
        [...opening, block],
      ];
      continue;
    }
    const last = chapters.at(-1);
    if (last && last.path.at(-1) === path.at(-1)) last.blocks.push(block);
    else chapters.push({ path, opening, blocks: [block] });
    opening = [];
  }
  return chapters;
}

/** Parts a long section before a paragraph only, so that a list or code stays whole and with its lead-in. */
function partBlocks(blocks: readonly Block[]): Block[][] {
  const runs: Block[][] = [];
  for (const [at, block] of blocks.entries()) {
    const isAnnounced = /[:：][*_]*$/.test(blocks[at - 1]?.text.trimEnd().slice(-3) ?? "");
    if (at === 0 || (block.node.type === "paragraph" && !isAnnounced)) runs.push([block]);
    else runs.at(-1)?.push(block);
  }
  const parts: Block[][] = [];
  let room = 0;
  for (const run of runs) {
    const bytes = Buffer.byteLength(joinBlocks(run)) + 2;
    if (bytes > room) {
      parts.push([]);
      room = PART_BYTES;
    }
    parts.at(-1)?.push(...run);
    room -= bytes;
  }
  return parts;
}

function firstLabel(blocks: readonly Block[]): string | undefined {
  const label = blocks.find((block) => block.label)?.label;
  return label && shorten(label, TITLE_LENGTH);
}

/** Whether a title says all that a heading does: it has no room for a link, or for a very long heading. */
function isHeldBy({ node, label }: Block, title: string): boolean {
  return title.includes(label) && !listNodes(node).some(({ type }) => /^(?:link|image|html)/.test(type));
}

/** A fence that its author left open is closed, or it would swallow whatever is printed after the section. */
function joinBlocks(blocks: readonly Block[]): string {
  const texts = blocks.map(({ node, text, lines }, at) => {
    const fence = node.type === "code" ? /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1] : undefined;
    const isOpen = fence && !new RegExp(`\\n {0,3}${fence}+\\s*$`).test(text);
    const gap = at === 0 ? "" : lines[0] - 1 === blocks[at - 1]?.lines[1] ? "\n" : "\n\n";
    return gap + text + (isOpen ? `\n${fence}` : "");
  });
  return texts.join("");
}

/** The definitions from elsewhere in the file that the blocks' reference links need. */
function findDefinitions(blocks: readonly Block[], definitions: readonly Block[]): string[] {
  const idOf = (node: object): unknown => "identifier" in node && node.identifier;
  const used = new Set(blocks.flatMap(({ node }) => listNodes(node)).map(idOf));
  return definitions.filter((block) => used.has(idOf(block.node)) && !blocks.includes(block)).map(({ text }) => text);
}
