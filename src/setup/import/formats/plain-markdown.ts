import { headerList } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import { asList } from "../../../text/list.js";
import type { Format, Reading, SourceFile } from "../piece.js";
import { addSections, openNote, withSummary } from "./note.js";
import { takePersonalChapters, takePersonalFacts } from "./personal.js";
import { stemOf } from "./places.js";

export const plainMarkdown: Format = { name: "markdown", recognises: () => true, read };

function read(source: SourceFile): Reading {
  const note = openNote(source, ["title", "description", "summary", "tags"]);
  const [title, tags] = [textOf(note.fields.title), headerList(note.fields.tags)];
  // The header's title takes the place of its opening line, as the heading of all that follows.
  if (title && !/^\s*# /.test(note.text)) note.text = note.text.replace(/^(?=\n)/, () => `# ${title.split("\n")[0]}`);
  if (/^~|^\/|^[a-z]:/i.test(source.name)) takePersonalFacts(note);
  else takePersonalChapters(note);
  const [first] = addSections(note, () => ({ destination: "learnings", ...(tags.length > 0 && { tags }) }));
  const description = textOf(note.fields.description ?? note.fields.summary);
  if (first) Object.assign(first, withSummary(first, description), { names: asList([title, stemOf(source)]) });
  return note;
}
