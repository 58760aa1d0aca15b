import { readHeader } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import { isYamlMap } from "../../../store/yaml/simple.js";
import { readDay } from "../../../text/dates.js";
import { asList } from "../../../text/list.js";
import type { Format, Reading, SourceFile } from "../piece.js";
import { addWhole, openNote } from "./note.js";
import { isPersonalFact, takePersonalFacts } from "./personal.js";
import { stemOf } from "./places.js";

/** Claude Code's types, and ours. */
const TYPES = new Map([
  ["user", "preference"],
  ["feedback", "learning"],
  ["project", "fact"],
  ["reference", "fact"],
]);

/** A topic file of Claude Code's own memory. One without a header is read as flat memory. */
export const claudeMemory: Format = { name: "claude-code-memory", recognises, read };

function recognises(source: SourceFile): boolean {
  const { name, description } = readHeader(source.text).fields;
  return (name ?? description) !== undefined && (TYPES.has(kindOf(source)) || source.host === "claude-code");
}

function kindOf({ text }: SourceFile): string {
  const { metadata, type } = readHeader(text).fields;
  const nested = isYamlMap(metadata) ? textOf(metadata.type) : /\btype: *(\w+)/.exec(textOf(metadata))?.[1];
  return (nested || textOf(type)).toLowerCase();
}

function read(source: SourceFile): Reading {
  const note = openNote(source, ["name", "description", "type", "metadata", "modified"]);
  const [name, description] = [textOf(note.fields.name), textOf(note.fields.description)];
  const isPersonal = kindOf(source) === "user" || isPersonalFact(description);
  const { day } = readDay(textOf(note.fields.modified).slice(0, 10));
  if (!isPersonal) takePersonalFacts(note);
  const isAllPersonal = note.pieces.length > 0 && note.text.trim() === "";
  addWhole(note, toTitle(name), description, {
    destination: isPersonal || isAllPersonal ? "personal" : "learnings",
    type: TYPES.get(kindOf(source)) ?? "fact",
    names: asList([name, stemOf(source)]),
    ...(day && { day }),
  });
  return note;
}

/** A name is usually a slug. */
function toTitle(name: string): string {
  return name.includes(" ") ? name : name.replace(/[-_]+/g, " ").replace(/^./, (first) => first.toUpperCase());
}
