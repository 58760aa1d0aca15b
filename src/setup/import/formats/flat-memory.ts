import { readDay } from "../../../text/dates.js";
import type { Format, Reading, Section, SourceFile } from "../piece.js";
import { addSections, openNote, skipLines } from "./note.js";
import { takePersonalFacts } from "./personal.js";
import { fileNameOf, MEMORY_FILE, placeOf } from "./places.js";
import { listIndexEntries } from "./pointers.js";

/** An agent's MEMORY.md, and the topic and consolidated files that it keeps in `memory/`. */
export const flatMemory: Format = {
  name: "flat-memory",
  recognises: (source) => isMainFile(source) || source.host !== undefined || /^memory\//.test(placeOf(source)),
  isAlwaysLoaded: isMainFile,
  read,
};

function isMainFile(source: SourceFile): boolean {
  return MEMORY_FILE.test(fileNameOf(source));
}

function read(source: SourceFile): Reading {
  const note = openNote(source);
  const index = listIndexEntries(source).map(({ lines }) => lines);
  skipLines(note, index, "an index entry; the note that it lists is read itself");
  takePersonalFacts(note);
  addSections(note, (section) => {
    const day = findDay(section);
    // What a host noted in its private folder has had no reader yet, so it does not start in Ring 0.
    const isStandingRule = isMainFile(source) && section.kind === "rule" && !source.host && !day;
    return { destination: isStandingRule ? "always" : "learnings", ...(day && { day }) };
  });
  return note;
}

function findDay({ headings, title }: Section): string | undefined {
  return readDay(
    [...headings, title]
      .join(" ")
      .match(/\d{4}-\d{2}-\d{2}/g)
      ?.at(-1) ?? "",
  ).day;
}
