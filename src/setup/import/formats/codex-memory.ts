import { isAbsolute } from "node:path";
import { expandHome } from "../../../store/settings/resolve.js";
import { isInside } from "../../../text/paths.js";
import type { Format, Lines, Reading, SourceFile } from "../piece.js";
import { addSections, type Note, openNote, skipLines } from "./note.js";
import { keepLines, listChapters } from "./outline.js";
import { takePersonalFacts } from "./personal.js";

const GROUP = /^# Task Group\b:? */i;
const BOOKKEEPING = /^(?:rollout_summary_files|keywords)$/i;

/** Codex keeps one MEMORY.md for all projects, in blocks that each name their folder. */
export const codexMemory: Format = {
  name: "codex-memory",
  recognises: ({ text }) => /^# Task Group\b/im.test(text) && /^applies_to:/im.test(text),
  read,
};

function read(source: SourceFile, project: string): Reading {
  const note = openNote(source);
  const isOurs = source.isProjectFolder ?? ((folder: string): boolean => isInside(project, folder));
  // By line and not by syntax tree, so that an unclosed fence cannot pull another project's block into ours.
  const all = note.text.trimEnd().split("\n");
  const starts = all.flatMap((line, at) => (GROUP.test(line) || (at === 0 && line.trim()) ? at + 1 : []));
  for (const [at, first] of starts.entries()) {
    const lines: Lines = [first, (starts[at + 1] ?? all.length + 1) - 1];
    const block = { ...note, text: keepLines(note.text, lines) };
    const folders = listFolders(block.text);
    if (folders.some(isOurs)) readBlock(block);
    else
      note.skipped.push({ lines, reason: folders.length > 0 ? "it is about another project" : "it names no project" });
  }
  return note;
}

function listFolders(block: string): string[] {
  const typed = /^applies_to:.*?\bcwd *= *([^;\n]+)/im.exec(block)?.[1] ?? "";
  const folders = typed.split(/,|\|| and | or /).map((part) => part.replace(/[`"']| \(.*/g, "").trim());
  return folders.map(expandHome).filter((folder) => isAbsolute(folder));
}

function readBlock(block: Note): void {
  const all = block.text.split("\n");
  const scope = all.flatMap((line, at): Lines[] => (/^applies_to:/i.test(line) ? [[at + 1, at + 1]] : []));
  const lists = listChapters(block.text).filter(({ title }) => BOOKKEEPING.test(title));
  skipLines(block, [...scope, ...lists.map(({ lines }) => lines)], "Codex's own bookkeeping");
  block.text = block.text.replace(/^# Task Group\b:? *(?=\S)/im, "# ");
  takePersonalFacts(block);
  addSections(block, ({ headings, title }) => {
    const isTask = [...headings, title].some((heading) => /\bTask \d+\b/.test(heading));
    return { destination: isTask ? "sessions" : "learnings" };
  });
}
