import { readHeader } from "../../../store/instructions/header.js";
import type { YamlMap } from "../../../store/yaml/simple.js";
import { isExcerpt } from "../../../text/excerpt.js";
import { toHeadline } from "../../../text/headline.js";
import { oneLine } from "../../../text/lines.js";
import type { Lines, Piece, Reading, Section, SourceFile } from "../piece.js";
import { splitMarkdown } from "../split/index.js";
import { blankLines } from "./outline.js";

/** A Markdown file on its way to pieces. What is taken from its text leaves empty lines. */
export interface Note extends Reading {
  name: string;
  fields: YamlMap;
  text: string;
}

export type Routing = Pick<Piece, "destination"> & Partial<Piece>;

/** A note of more characters than this holds more than one memory. */
const WHOLE_LENGTH = 3000;

/** `used` names the header fields that the format keeps; the others are reported. */
export function openNote({ name, text }: SourceFile, used: readonly string[] = []): Note {
  const { fields, lines } = readHeader(text);
  const note: Note = { name, fields, text: blankLines(text, lines ? [lines] : []), pieces: [], skipped: [] };
  const unused = Object.keys(fields).filter((field) => fields[field] !== "" && !used.includes(field));
  if (lines && unused.length > 0) {
    note.skipped.push({ lines, reason: `header fields that a memory has no place for: ${unused.join(", ")}` });
  }
  return note;
}

export function skipLines(note: Note, ranges: readonly Lines[], reason: string): void {
  note.skipped.push(...ranges.map((lines) => ({ lines, reason })));
  note.text = blankLines(note.text, ranges);
}

/** Splits the note's text, or a part of it, and adds each section as a piece. */
export function addSections(note: Note, route: (section: Section) => Routing, text = note.text): Piece[] {
  if (text.trim() === "") return [];
  const { sections, skipped } = splitMarkdown(text, { name: note.name, firstLine: 1 });
  const pieces = sections.map((section) => {
    const { title, summary, body, lines } = section;
    return { title, summary, body, lines, ...route(section) };
  });
  note.pieces.push(...pieces);
  note.skipped.push(...skipped);
  return pieces;
}

/** Adds a note that was written as one memory. A long one is split, and its first piece stands for it. */
export function addWhole(note: Note, title: string, summary: string, routing: Routing): void {
  const text = note.text.trim();
  if (text.length > WHOLE_LENGTH) {
    const { names, relations, ...shared } = routing;
    const [first] = addSections(note, () => shared);
    if (first) Object.assign(first, routing, withSummary(first, summary));
  } else if (text !== "" || summary !== "") {
    const heading = /^# +(.+)\n*/.exec(text);
    const isTitle = heading && (title === "" || heading[1]?.trim().toLowerCase() === title.toLowerCase());
    const body = isTitle ? text.slice(heading[0].length) : text;
    const headline = summary ? { ...toHeadline(summary), summary: oneLine(summary), body } : summarise(body || text);
    const lines: Lines = [1, note.text.trimEnd().split("\n").length];
    note.pieces.push({
      ...headline,
      title: (isTitle && heading[1]?.trim()) || title || headline.title,
      lines,
      ...routing,
    });
  }
}

/** As `toHeadline`, but a text that opens with a heading or a list stays whole in the body. */
function summarise(text: string): ReturnType<typeof toHeadline> {
  if (!/^(?:#|[-*+] )/.test(text)) return toHeadline(text);
  const lead = text.split("\n").find((line) => /^[^#]/.test(line.trim())) ?? text;
  return { ...toHeadline(lead.replace(/^\s*(?:[-*+] +(?:\[[^[\]]*\] +)?|#+ )/, "")), body: text };
}

/** Puts the author's own description in the place of the summary, which moves to the body unless it is there. */
export function withSummary({ summary, body }: Piece, description: string): Pick<Piece, "summary" | "body"> {
  if (description === "") return { summary, body };
  return { summary: oneLine(description), body: isExcerpt(summary, body) ? body : `${summary}\n\n${body}`.trim() };
}
