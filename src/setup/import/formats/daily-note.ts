import { basename, dirname } from "node:path";
import { readDay } from "../../../text/dates.js";
import type { Format, Reading, SourceFile } from "../piece.js";
import { addSections, openNote } from "./note.js";
import { takePersonalFacts } from "./personal.js";
import { DATED_FILE, fileNameOf } from "./places.js";

const DIARY_FOLDER = /^(?:memory|daily|journals?|diary|logs?|archive)$/i;

export const dailyNote: Format = { name: "daily-note", recognises: (source) => dayOf(source) !== undefined, read };

/** Decision records and posts are also named by a date and a slug, so there the folder decides. */
function dayOf(source: SourceFile): string | undefined {
  const [, date = "", slug] = DATED_FILE.exec(fileNameOf(source)) ?? [];
  const isDiary = !slug || DIARY_FOLDER.test(basename(dirname(source.file)));
  return isDiary && !/consolidat/i.test(slug ?? "") ? readDay(date).day : undefined;
}

function read(source: SourceFile): Reading {
  const note = openNote(source);
  const day = dayOf(source);
  takePersonalFacts(note);
  addSections(note, () => ({ destination: "sessions" }));
  return { ...note, pieces: note.pieces.map((piece) => ({ ...piece, ...(day && { day }) })) };
}
