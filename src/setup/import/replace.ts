import { posix } from "node:path";
import { editText } from "../../store/edit-fields.js";
import { ignoredWarnings } from "../../store/git/ignored.js";
import type { Memory } from "../../store/memory.js";
import type { Plan } from "../../store/plan.js";
import type { Root } from "../../store/root.js";
import { Stage } from "../../store/stage.js";
import { folderTree } from "../../store/tree.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { isInside } from "../../text/paths.js";
import { readBlock } from "../export/block.js";
import { isBlank, stageExport } from "../export/export.js";
import type { ExportTarget } from "../export/record.js";
import { EXPORT_TARGETS, readRecord } from "../export/record.js";
import type { Entry } from "./entry.js";
import { readHeader } from "./formats/header.js";
import type { Chapter } from "./formats/outline.js";
import { blankLines, listBlocks, listChapters } from "./formats/outline.js";
import { PLACES } from "./formats/places.js";
import { findOwnBlocks, findPointerLines } from "./formats/pointers.js";
import type { Lines, SourceFile } from "./piece.js";

/** The files that an export can stand in for. Any other source stays as it is, since its readers would lose it. */
const TARGET_OF_PLACE: Array<[RegExp, ExportTarget]> = [
  [/(?:^|\/)AGENTS\.md$/, "agents-md"],
  [/(?:^|\/)CLAUDE\.md$|^\.claude\/rules\//, "claude-code"],
  [/(?:^|\/)GEMINI\.md$/, "gemini-cli"],
  [/^\.cursorrules$|^\.cursor\/rules\//, "cursor"],
  [/^\.github\/(?:copilot-instructions\.md$|instructions\/)/, "copilot"],
];

function targetOf(place: string): ExportTarget[] {
  return TARGET_OF_PLACE.flatMap(([pattern, target]) => (pattern.test(place) ? target : []));
}

/** Takes the sections that memory now holds out of their files, and puts the export there. */
export function planReplacement(
  root: Root,
  sources: readonly SourceFile[],
  held: readonly Entry[],
  active: readonly Memory[],
  warnings: string[],
): Plan {
  const stage = new Stage(folderTree(root.project), "project");
  const replaceable = sources.filter(({ file, name }) => isInside(root.project, file) && targetOf(name).length > 0);
  for (const { name } of replaceable) {
    const bytes = stage.read(name) as Buffer;
    readBlock(name, decodeText(bytes, name));
    const taken = held.filter(({ mark }) => mark.file === name).map(({ piece }) => piece.lines);
    if (taken.length === 0) continue;
    const after = editText(bytes, (text, lineEnd) => withoutLines(toLf(text), taken).replaceAll("\n", lineEnd));
    const isLinked = sources.some((other) => other.name !== name && other.text.includes(posix.basename(name)));
    const isSpent = !PLACES.instructions.test(name) && !isLinked && isBlank(decodeText(after, name));
    stage.write(name, isSpent ? undefined : after);
  }
  const places = replaceable.flatMap(({ name, loadedBy = [] }) => [name, ...loadedBy]);
  const wanted = [...readRecord(root).targets, ...places.flatMap(targetOf)];
  const paths = stageExport(
    root,
    stage,
    EXPORT_TARGETS.filter((target) => wanted.includes(target)),
    active,
    warnings,
  );
  warnings.push(...ignoredWarnings(root, paths));
  return stage.plan();
}

/** Headings and dividers that are left with nothing under them go too. The title stays. */
function withoutLines(text: string, taken: readonly Lines[]): string {
  const own = findOwnBlocks(text);
  const header = readHeader(text).lines;
  const prose = blankLines(text, [...own, ...(header ? [header] : [])]);
  const blocks = listBlocks(prose);
  const left = blocks
    .filter(({ type, lines }) => type !== "heading" && type !== "thematicBreak" && !covers(taken, lines[0]))
    .map(({ lines }) => lines[0]);
  const chapters = listChapters(prose);
  const title = chapters.find(({ depth }, at) => depth === 1 && at === 0 && !header);
  const isNeeded = (chapter: Chapter): boolean =>
    chapter === title || left.some((line) => covers([chapter.lines], line));
  const headingLines = (chapter: Chapter): Lines =>
    blocks.find(({ lines }) => lines[0] === chapter.lines[0])?.lines ?? chapter.lines;
  const kept = [...own, ...findPointerLines(text), ...chapters.filter(isNeeded).map(headingLines)];
  const gone = [
    ...taken,
    ...chapters.map(headingLines),
    ...blocks.flatMap(({ type, lines }) => (type === "thematicBreak" ? [lines] : [])),
  ];

  const lines: string[] = [];
  let isAfterCut = false;
  for (const [index, line] of text.split("\n").entries()) {
    const isGone = line.trim() !== "" && covers(gone, index + 1) && !covers(kept, index + 1);
    const isSpareGap: boolean = isAfterCut && line.trim() === "" && (lines.at(-1) ?? "").trim() === "";
    isAfterCut = isGone || isSpareGap;
    if (!isAfterCut) lines.push(line);
  }
  const rest = lines.join("\n").trimEnd();
  return rest && text.endsWith("\n") ? `${rest}\n` : rest;
}

function covers(ranges: readonly Lines[], line: number): boolean {
  return ranges.some(([from, to]) => from <= line && line <= to);
}
