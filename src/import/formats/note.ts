import { basename, dirname, posix } from "node:path";
import { isPersonal } from "../../language/cues.js";
import { headerList } from "../../store/instructions/places.js";
import { readHeader } from "../../store/instructions/reach.js";
import { blankLines } from "../../store/instructions/team-text.js";
import { textOf } from "../../store/memory/memory.js";
import type { YamlMap } from "../../store/yaml/simple.js";
import { readDay } from "../../text/dates.js";
import { toHeadline, toTitle } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { firstSentence } from "../../text/markdown/parse.js";
import { readBlocks, splitSections } from "../../text/markdown/sections.js";
import type { Lines, Piece, Reading, SourceFile } from "../piece.js";

/** A Markdown file on its way to pieces. What is taken from its text leaves empty lines. */
export interface Note extends Reading {
  source: SourceFile;
  fields: YamlMap;
  text: string;
}

export type Routing = Pick<Piece, "destination"> & Partial<Piece>;

/** A heading and everything below it. */
export interface Chapter {
  title: string;
  lines: Lines;
}

/** A note of more characters than this holds more than one memory. */
const WHOLE_LENGTH = 3000;
/** The check for private matters was made for single statements, and raises false alarms on longer text. */
const STATEMENT_LENGTH = 240;
const PERSON = "(?:me|the user|user|my human|your human|the human)";
const ABOUT_USER = [
  `about ${PERSON}|who i am|(?:my|personal|user(?:['’]?s)?) preferences|personal(?: (?:notes|info|information|details))?`,
  "(?:the )?user(?: (?:profile|info|facts|context))?|family",
  "关于我|關於我|(?:关于|關於)用[户戶]|(?:用[户戶]|[个個]人|我的)(?:偏好|喜好)|用[户戶](?:信息|画像)?",
  "私について|自己紹介|ユーザー?(?:について|の好み|情報)|個人的な(?:好み|設定)",
  "나에 대해|자기소개|(?:사용자|개인) 선호(?:도| ?사항)?|사용자 정보",
];
const PERSONAL_HEADING = new RegExp(`^(?:${ABOUT_USER.join("|")})$`, "i");

/** `used` names the header fields that the format keeps; the others are reported. */
export function openNote(source: SourceFile, used: readonly string[] = []): Note {
  const { fields, lines } = readHeader(source.text);
  const note: Note = { source, fields, text: blankLines(source.text, [lines]), pieces: [], skipped: [] };
  const unused = Object.keys(fields).filter((field) => fields[field] !== "" && !used.includes(field));
  if (lines && unused.length > 0) {
    note.skipped.push({ lines, reason: `header fields that a memory has no place for: ${unused.join(", ")}` });
  }
  return note;
}

/** Adds each section of the note's text, or of a part of it, as a piece. */
export function addSections(note: Note, routing: Routing, text = note.text): Piece[] {
  const taken = [...note.source.omitted, ...note.skipped, ...note.pieces].flatMap(({ lines }) =>
    lines ? [lines] : [],
  );
  const { sections, skipped } = splitSections(text, note.source.name, taken);
  const pieces = sections.map((section) => ({ ...section, ...routing }));
  note.pieces.push(...pieces);
  note.skipped.push(...skipped);
  return pieces;
}

/** Adds a note that was written as one memory. A long one is split, and its first piece stands for it. */
export function addWhole(note: Note, title: string, description: string, routing: Routing): void {
  const text = note.text.trim();
  if (text.length > WHOLE_LENGTH) {
    const { names, relations, ...shared } = routing;
    const [first] = addSections(note, shared);
    if (first) Object.assign(first, routing, description && { summary: oneLine(description) });
  } else if (text !== "" || description !== "") {
    const [line = "", heading = ""] = /^# +(.+)\n*/.exec(text) ?? [];
    const isTitle = title === "" || heading.trim().toLowerCase() === title.toLowerCase();
    const body = isTitle ? text.slice(line.length) : text;
    const summary = oneLine(description) || summaryOf(body) || title || heading || note.source.name;
    const lines: Lines = [1, note.text.trimEnd().split("\n").length];
    note.pieces.push({ title: (isTitle && heading) || title || toTitle(summary), summary, body, lines, ...routing });
  }
}

export function summaryOf(text: string): string | undefined {
  return firstSentence(readBlocks(text).map(({ node }) => node));
}

/** An agent's notes that were never shared mix facts about their user with the rest. Those stay private. */
export function takePersonalFacts(note: Note): void {
  if (note.source.isShared) return;
  const isPersonal = (title: string): boolean => PERSONAL_HEADING.test(title.replace(/\(.*|[^\p{L}'’ ]/gu, "").trim());
  for (const { lines } of findChapters(note.text, isPersonal)) {
    addSections(note, { destination: "personal" }, takeLines(note, lines));
  }
  const all = note.text.split("\n");
  for (const { node } of readBlocks(note.text)) {
    for (const { position } of node.type === "list" ? node.children : node.type === "paragraph" ? [node] : []) {
      const lines: Lines = [position?.start.line ?? 0, position?.end.line ?? 0];
      const typed = all.slice(lines[0] - 1, lines[1]).join("\n");
      const text = typed.replace(/^\s*(?:[-*+]|\d+[.)]) +/, "");
      if (!isPersonalFact(text)) continue;
      takeLines(note, lines);
      note.pieces.push({ ...toHeadline(text), lines, destination: "personal" });
    }
  }
}

export function isPersonalFact(text: string): boolean {
  return text.length <= STATEMENT_LENGTH && isPersonal(text);
}

/** The chapters with such a title, without those that lie within another of them. */
export function findChapters(text: string, isWanted: (title: string) => boolean): Chapter[] {
  const chapters: Chapter[] = [];
  let open: (Chapter & { depth: number }) | undefined;
  for (const { depth, label, lines } of readBlocks(text)) {
    if (open && (depth === 0 || depth > open.depth)) open.lines[1] = lines[1];
    else {
      open = depth > 0 && isWanted(label) ? { title: label, depth, lines } : undefined;
      if (open) chapters.push(open);
    }
  }
  return chapters;
}

/** Takes lines out of the note. Empty lines come before them, so that they keep their numbers. */
export function takeLines(note: Note, lines: Lines): string {
  const taken = note.text.split("\n").slice(lines[0] - 1, lines[1]);
  note.text = blankLines(note.text, [lines]);
  return "\n".repeat(lines[0] - 1) + taken.join("\n");
}

export const DATED_FILE = /^(\d{4}-\d{2}-\d{2})([-_ ].+)?\.md$/;
const DIARY_FOLDER = /^(?:memory|daily|journals?|diary|logs?|archive)$/i;
const OBSERVATION = /^[-*] \[(?![ xX-]\])[^[\]()\n]+\] +\S.*/gm;
const RELATION = /^[-*] +(?:"([^"\n]+)"|([\p{L}_-]+)) +\[\[([^[\]|\n]+)(?:\|[^[\]\n]*)?\]\]/gmu;
const ENTITY_TYPES = /^(?:person|organi[sz]ation|company|service|project|place|tool|entity)$/;

/** Plain Markdown, and Obsidian's. */
export function readMarkdown(source: SourceFile): Reading {
  const note = openNote(source, ["title", "description", "summary", "tags"]);
  const [title, tags] = [oneLine(textOf(note.fields.title)), headerList(note.fields.tags)];
  // The header's title takes the place of its opening line, as the heading of all that follows.
  if (title && !/^\s*# /.test(note.text)) note.text = note.text.replace(/^(?=\n)/, () => `# ${title}`);
  if (!source.tracked) takePersonalFacts(note);
  const [first] = addSections(note, { destination: "learnings", tags });
  if (first) {
    first.summary = oneLine(textOf(note.fields.description ?? note.fields.summary)) || first.summary;
    first.names = asList([title, posix.parse(source.place).name]);
  }
  return note;
}

/** Decision records and posts are also named by a date and a slug, so there the folder decides. */
export function dayOfNote({ file }: SourceFile): string | undefined {
  const [, date = "", slug] = DATED_FILE.exec(basename(file)) ?? [];
  const isDiary = !slug || DIARY_FOLDER.test(basename(dirname(file)));
  return isDiary && !/consolidat/i.test(slug ?? "") ? readDay(date).day : undefined;
}

export function readDailyNote(source: SourceFile): Reading {
  const note = openNote(source);
  takePersonalFacts(note);
  addSections(note, { destination: "sessions" });
  for (const piece of note.pieces) piece.day = dayOfNote(source);
  return note;
}

export function isBasicMemory({ text }: SourceFile): boolean {
  const { permalink, type } = readHeader(text).fields;
  const signs = [permalink, type, text.match(OBSERVATION), text.match(RELATION), /^## Observations$/m.test(text)];
  return signs.filter(Boolean).length >= 2;
}

/** A Basic Memory note is about one thing, so it stays one memory with its observations and relations. */
export function readBasicMemory(source: SourceFile): Reading {
  const note = openNote(source, Object.keys(readHeader(source.text).fields));
  const { title, type, tags, permalink, created, modified, description, ...attributes } = note.fields;
  const kind = textOf(type).toLowerCase() || "note";
  const isEntity = ENTITY_TYPES.test(kind);
  takePersonalFacts(note);
  const observations = (note.text.match(OBSERVATION) ?? []).join(" ");
  const inlineTags = observations.match(/(?<= #)\p{L}[\p{L}\p{N}_-]*/gu) ?? [];
  addWhole(note, textOf(title), textOf(description), {
    destination: "learnings",
    type: isEntity ? "entity" : kind === "note" ? "fact" : kind,
    tags: asList([...headerList(tags).map((tag) => tag.replace(/^#/, "")), ...inlineTags]),
    names: asList([textOf(title), textOf(permalink), posix.parse(source.place).name]),
    relations: [...note.text.matchAll(RELATION)].map(([, quoted, word = "", to = ""]) => ({
      type: quoted ?? word,
      to: to.trim(),
    })),
    fields: { ...(isEntity && { category: kind }), ...(Object.keys(attributes).length > 0 && { attributes }) },
    day: readDay(textOf(modified ?? created).slice(0, 10)).day,
  });
  return note;
}
