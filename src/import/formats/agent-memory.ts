import { isAbsolute, posix } from "node:path";
import { readHeader } from "../../store/instructions/reach.js";
import { textOf } from "../../store/memory/memory.js";
import { expandHome } from "../../store/settings/resolve.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import { readDay } from "../../text/dates.js";
import { asList } from "../../text/list.js";
import type { Lines, Piece, Reading, SourceFile } from "../piece.js";
import {
  addSections,
  addWhole,
  findChapters,
  isPersonalFact,
  type Note,
  openNote,
  takeLines,
  takePersonalFacts,
} from "./note.js";

/** Claude Code's types, and ours. */
const CLAUDE_TYPES = new Map([
  ["user", "preference"],
  ["feedback", "learning"],
  ["project", "fact"],
  ["reference", "fact"],
]);
const CODEX_GROUP = /^# Task Group\b:? */im;
const CODEX_BOOKKEEPING = /^(?:rollout_summary_files|keywords)$/i;

/** An agent's MEMORY.md, and the topic and consolidated files that it keeps in `memory/`. */
export function readFlatMemory(source: SourceFile, destination: Piece["destination"]): Reading {
  const note = openNote(source);
  takePersonalFacts(note);
  for (const piece of addSections(note, { destination })) {
    const dates = piece.headings?.join(" ").match(/\d{4}-\d{2}-\d{2}/g);
    piece.day = readDay(dates?.at(-1) ?? "").day;
  }
  return note;
}

/** A topic file of Claude Code's own memory. One without a header is read as flat memory. */
export function isClaudeTopic(source: SourceFile): boolean {
  const { name, description } = readHeader(source.text).fields;
  return (name ?? description) !== undefined && (CLAUDE_TYPES.has(kindOf(source)) || source.host === "claude-code");
}

export function readClaudeTopic(source: SourceFile): Reading {
  const note = openNote(source, ["name", "description", "type", "metadata", "modified"]);
  const [name, description] = [textOf(note.fields.name), textOf(note.fields.description)];
  const isPersonal = kindOf(source) === "user" || (!source.isShared && isPersonalFact(description));
  if (!isPersonal) takePersonalFacts(note);
  const isAllPersonal = note.pieces.length > 0 && note.text.trim() === "";
  // A name is usually a slug.
  const title = name.includes(" ") ? name : name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());
  addWhole(note, title, description, {
    destination: isPersonal || isAllPersonal ? "personal" : "learnings",
    type: CLAUDE_TYPES.get(kindOf(source)) ?? "fact",
    names: asList([name, posix.parse(source.place).name]),
    day: readDay(textOf(note.fields.modified).slice(0, 10)).day,
  });
  return note;
}

function kindOf({ text }: SourceFile): string {
  const { metadata, type } = readHeader(text).fields;
  const nested = isYamlMap(metadata) ? textOf(metadata.type) : /\btype: *(\w+)/.exec(textOf(metadata))?.[1];
  return (nested || textOf(type)).toLowerCase();
}

/** Codex keeps one MEMORY.md for all projects, in groups that each name their folder. */
export function isCodexMemory({ text }: SourceFile): boolean {
  return CODEX_GROUP.test(text) && /^applies_to:/im.test(text);
}

export function readCodexMemory(source: SourceFile): Reading {
  const note = openNote(source);
  // By line and not by syntax tree, so that an unclosed fence cannot pull another project's group into ours.
  const all = note.text.trimEnd().split("\n");
  const starts = all.flatMap((line, at) => (CODEX_GROUP.test(line) || (at === 0 && line.trim()) ? at + 1 : []));
  for (const [at, first] of starts.entries()) {
    const lines: Lines = [first, (starts[at + 1] ?? all.length + 1) - 1];
    const text = takeLines(note, lines);
    const typed = /^applies_to:.*?\bcwd *= *([^;\n]+)/im.exec(text)?.[1] ?? "";
    const named = typed.split(/,|\|| and | or /).map((part) => expandHome(part.replace(/[`"']| \(.*/g, "").trim()));
    const folders = named.filter((folder) => isAbsolute(folder));
    const reason = folders.length > 0 ? "it is about another project" : "it names no project";
    if (folders.some(source.isProjectFolder)) readCodexGroup({ ...note, text });
    else note.skipped.push({ lines, reason });
  }
  return note;
}

function readCodexGroup(group: Note): void {
  const scope = group.text
    .split("\n")
    .flatMap((line, at): Lines[] => (/^applies_to:/i.test(line) ? [[at + 1, at + 1]] : []));
  const lists = findChapters(group.text, (title) => CODEX_BOOKKEEPING.test(title)).map(({ lines }) => lines);
  for (const lines of [...scope, ...lists]) {
    takeLines(group, lines);
    group.skipped.push({ lines, reason: "Codex's own bookkeeping" });
  }
  group.text = group.text.replace(/^# Task Group\b:? *(?=\S)/im, "# ");
  takePersonalFacts(group);
  for (const piece of addSections(group, { destination: "learnings" })) {
    if (piece.headings?.some((heading) => /^Task \d+\b/.test(heading))) piece.destination = "sessions";
  }
}
