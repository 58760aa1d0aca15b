import { headerList, readHeader } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import { readDay } from "../../../text/dates.js";
import { asList } from "../../../text/list.js";
import type { Format, Piece, Reading, SourceFile } from "../piece.js";
import { addWhole, openNote } from "./note.js";
import { takePersonalFacts } from "./personal.js";
import { stemOf } from "./places.js";

const OBSERVATION = /^[-*] \[(?![ xX-]\])[^[\]()\n]+\] +\S/m;
const RELATION = /^[-*] +(?:"([^"\n]+)"|([\p{L}_-]+)) +\[\[([^[\]|\n]+)(?:\|[^[\]\n]*)?\]\]/gmu;
const ENTITY_TYPES = /^(?:person|organi[sz]ation|company|service|project|place|tool|entity)$/;

/** A Basic Memory note is about one thing, so it stays one memory with its observations and relations. */
export const basicMemory: Format = { name: "basic-memory", recognises, read };

function recognises({ text }: SourceFile): boolean {
  const { permalink, type } = readHeader(text).fields;
  const signs = [permalink, type, OBSERVATION.test(text), listRelations(text).length, /^## Observations$/m.test(text)];
  return signs.filter(Boolean).length >= 2;
}

function listRelations(text: string): NonNullable<Piece["relations"]> {
  return [...text.matchAll(RELATION)].map(([, quoted, word, to = ""]) => ({
    type: quoted ?? word ?? "",
    to: to.trim(),
  }));
}

function read(source: SourceFile): Reading {
  const fields = Object.keys(readHeader(source.text).fields);
  const note = openNote(source, fields);
  const { title, type, tags, permalink, created, modified, description, ...attributes } = note.fields;
  const kind = textOf(type).toLowerCase() || "note";
  const isEntity = ENTITY_TYPES.test(kind);
  const { day } = readDay(textOf(modified ?? created).slice(0, 10));
  takePersonalFacts(note);
  const inlineTags = note.text
    .split("\n")
    .filter((line) => OBSERVATION.test(line))
    .join(" ")
    .match(/(?<= #)\p{L}[\p{L}\p{N}_-]*/gu);
  addWhole(note, textOf(title), textOf(description), {
    destination: "learnings",
    type: isEntity ? "entity" : kind === "note" ? "fact" : kind,
    tags: asList([...headerList(tags).map((tag) => tag.replace(/^#/, "")), ...(inlineTags ?? [])]),
    names: asList([textOf(title), textOf(permalink), stemOf(source)]),
    relations: listRelations(note.text),
    fields: { ...(isEntity && { category: kind }), ...(Object.keys(attributes).length > 0 && { attributes }) },
    ...(day && { day }),
  });
  return note;
}
