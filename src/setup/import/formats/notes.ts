import { basename, dirname, posix } from "node:path";
import { headerList, readHeader } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import { readDay } from "../../../text/dates.js";
import { oneLine } from "../../../text/lines.js";
import { asList } from "../../../text/list.js";
import type { Piece, Reading, SourceFile } from "../piece.js";
import { addSections, addWhole, openNote, takePersonalFacts } from "./note.js";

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
    relations: listRelations(note.text),
    fields: { ...(isEntity && { category: kind }), ...(Object.keys(attributes).length > 0 && { attributes }) },
    day: readDay(textOf(modified ?? created).slice(0, 10)).day,
  });
  return note;
}

function listRelations(text: string): NonNullable<Piece["relations"]> {
  return [...text.matchAll(RELATION)].map(([, quoted, word, to = ""]) => ({
    type: quoted ?? word ?? "",
    to: to.trim(),
  }));
}
