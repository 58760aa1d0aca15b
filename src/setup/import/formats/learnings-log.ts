import { readDay } from "../../../text/dates.js";
import { toHeadline } from "../../../text/headline.js";
import type { Format, Piece, Reading, SourceFile } from "../piece.js";
import { addSections, openNote } from "./note.js";
import { blankLines, type Chapter, listChapters, outermost, sliceLines } from "./outline.js";
import { PLACES, placeOf } from "./places.js";

const ENTRY = /^\[([A-Z]+-\d{8}-\w+)\]/;
const SUMMARY = /^#+ Summary *\n+([^#\n].*(?:\n[^#\n].*)*)\n*/m;

/** `.learnings/`: entries headed `[LRN-20260101-001] category`, whose subheadings are parts of one lesson. */
export const learningsLog: Format = {
  name: "learnings-log",
  recognises: (source) => PLACES.learnings.test(placeOf(source)),
  read,
};

function read(source: SourceFile): Reading {
  const note = openNote(source);
  const entries = outermost(listChapters(note.text).filter(({ title }) => ENTRY.test(title)));
  note.pieces.push(...entries.map((entry) => toPiece(sliceLines(note.text, entry.lines), entry)));
  note.text = blankLines(
    note.text,
    entries.map(({ lines }) => lines),
  );
  addSections(note, () => ({ destination: "learnings", type: "learning" }));
  return note;
}

function toPiece(text: string, { title, lines }: Chapter): Piece {
  const stated = SUMMARY.exec(text)?.[1];
  const headline = toHeadline(stated ?? title);
  const rest = (headline.body === "" ? text.replace(SUMMARY, "") : text).replace(/^#+ /, "").replace(/\n+---$/, "");
  const { day } = readDay(/^\*\*Logged\*\*: *([\d-]{10})/m.exec(text)?.[1] ?? "");
  const names = ENTRY.exec(title)?.slice(1) ?? [];
  return {
    ...headline,
    body: rest.trim(),
    lines,
    destination: "learnings",
    type: "learning",
    names,
    ...(day && { day }),
  };
}
