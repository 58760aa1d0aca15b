import type { Format, Piece, Reading, Section, SourceFile } from "../piece.js";
import { readBlocks } from "../split/blocks.js";
import { toGist } from "../split/gist.js";
import { toLabel } from "../split/wording.js";
import { addSections, openNote } from "./note.js";
import { blankLines, type Chapter, headingText, listBlocks, listChapters, outermost, sliceLines } from "./outline.js";
import { takePersonalChapters } from "./personal.js";
import { fileNameOf, PLACES, placeOf } from "./places.js";

type State = "Done" | "Next" | "Blocked";

const STATUS_FILE = /^(?:active[-_]?context|progress)\.md$/i;
const STATES: ReadonlyArray<[State, RegExp]> = [
  ["Blocked", /^(?:current |open )?block(?:ed|ers?|ing)\b|^waiting (?:on|for)\b|阻塞|受阻|ブロッ[カク]|차단|막힌/i],
  [
    "Next",
    /^(?:next\b|to-? ?do\b|in progress|remaining|upcoming|what(?:['’]s| is) (?:left|next))|下一步|待[办辦]|[未待]完[成了]|次の|다음|할 일|미완료/i,
  ],
  ["Done", /^(?:done|completed|finished|what works|recent(?:ly)? (?:changes|completed))\b|已完成|完了|완료/i],
];
const LASTING =
  /decision|pattern|preference|learning|insight|lesson|known issue|debt|决策|经验|已知|決定|既知|결정|알려진/i;

/** Cline reads its whole memory bank before each task. */
export const memoryBank: Format = {
  name: "memory-bank",
  recognises: (source) => PLACES.memoryBank.test(placeOf(source)) || STATUS_FILE.test(fileNameOf(source)),
  isAlwaysLoaded: (source) => PLACES.memoryBank.test(placeOf(source)),
  read,
};

function read(source: SourceFile): Reading {
  const note = openNote(source);
  const isStatus = STATUS_FILE.test(fileNameOf(source));
  takePersonalChapters(note);
  if (isStatus) {
    const chapters = outermost(listChapters(note.text).filter(({ title }) => stateOf(title)));
    note.pieces.push(...chapters.flatMap((chapter) => toHandoff(note.text, chapter)));
    note.text = blankLines(
      note.text,
      chapters.map(({ lines }) => lines),
    );
  }
  addSections(note, (section) => ({ destination: isStatus && !isLasting(section) ? "sessions" : "learnings" }));
  return note;
}

function isLasting({ headings, title }: Section): boolean {
  return [...headings, title].some((heading) => LASTING.test(heading));
}

function stateOf(title: string): State | undefined {
  return STATES.find(([, heading]) => heading.test(title.replace(/^\P{L}+/u, "")))?.[0];
}

/**
 * Each block becomes an item, and so does a subheading with nothing under it. A tick box, or a subheading that names
 * a state, overrules the chapter's heading.
 */
function toHandoff(whole: string, { title, lines }: Chapter): Piece[] {
  const text = sliceLines(whole, lines);
  const items: Record<State, string[]> = { Done: [], Next: [], Blocked: [] };
  const blocks = listBlocks(text).filter(({ type }, at) => at > 0 && type !== "thematicBreak");
  let above: Array<{ depth: number; name: string }> = [];
  for (const [at, block] of blocks.entries()) {
    let typed = sliceLines(text, block.lines);
    if (block.type === "heading") {
      typed = headingText(typed.split("\n")[0] ?? "");
      above = above.filter(({ depth }) => depth < block.depth);
      const next = blocks[at + 1];
      const hasContent = next !== undefined && (next.type !== "heading" || next.depth > block.depth);
      if (hasContent) above.push({ depth: block.depth, name: typed });
      if (hasContent || typed === "" || stateOf(typed)) continue;
    }
    const [marker = "", box] = (block.type === "listItem" && /^\s*\S+\s+(?:\[([ xX])\] +)?/.exec(typed)) || [];
    const names = above.map(({ name }) => name);
    const said = [title, ...names].map(stateOf).findLast(Boolean) ?? "Next";
    const state = box === undefined ? said : box !== " " ? "Done" : said === "Done" ? "Next" : said;
    const label = names.map((name) => (name && !stateOf(name) ? `${name}: ` : "")).join("");
    const isInline = marker !== "" || block.type === "paragraph" || block.type === "heading";
    const content = marker ? typed.slice(marker.length) : typed.replaceAll("\n", "\n  ");
    items[state].push(`- ${label}${label && !isInline ? "\n  " : ""}${content}`);
  }
  return Object.entries(items)
    .filter(([, list]) => list.length > 0)
    .map(([state, list]) => {
      const body = list.join("\n");
      return {
        title: state,
        summary: `${toLabel(title)}: ${toGist(readBlocks(body, 1))}`,
        body,
        lines,
        destination: "handoff",
      };
    });
}
