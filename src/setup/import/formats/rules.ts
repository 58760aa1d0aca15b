import { readHeader } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import type { YamlMap } from "../../../store/yaml/simple.js";
import type { Format, Reading, SourceFile } from "../piece.js";
import { addSections, openNote, skipLines, withSummary } from "./note.js";
import { takePersonalChapters } from "./personal.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import { findPointerLines } from "./pointers.js";

/** When a host loads a file: always, for some paths, or (with no paths) when it is asked for. */
export type Reach = "always" | string[];

const USED_FIELDS = [
  "description",
  "globs",
  "alwaysApply",
  "applyTo",
  "paths",
  "trigger",
  "inclusion",
  "fileMatchPattern",
];
const EVERY_FILE = /^(?:\*\*\/)?\*{1,2}(?:\.\*)?$/;

/** The format of a host's rule files, which differ only in where they lie and how the header gives their reach. */
export function ruleFormat(
  name: string,
  recognises: (source: SourceFile) => boolean,
  ownReach: (fields: YamlMap, source: SourceFile) => Reach,
): Format {
  const reachOf = (source: SourceFile): Reach => widen(ownReach(readHeader(source.text).fields, source), source);
  return {
    name,
    recognises,
    read: (source) => readRules(source, reachOf(source)),
    isAlwaysLoaded: (source) => reachOf(source) === "always",
  };
}

/** The reach of globs, or of no condition at all, in the folder that a rule file speaks for. */
export function reachWithin(folder: string | undefined, globs: readonly string[] = []): Reach {
  if (globs.every((glob) => EVERY_FILE.test(glob))) return folder ? [`${folder}**`] : "always";
  return globs.map((typed) => {
    const [, not = "", glob = ""] = /^(!?)(?:\.?\/)?(.*)$/s.exec(typed) ?? [];
    if (!folder || glob.startsWith(folder)) return not + glob;
    return `${not}${folder}${glob.includes("/") ? "" : "**/"}${glob}`;
  });
}

/** A file also holds wherever an instruction file that links to it, or imports it, does. */
function widen(own: Reach, { loadedBy = [] }: SourceFile): Reach {
  const reaches = [own, ...loadedBy.map((place) => reachWithin(folderOf(place, PLACES.instructions)))];
  return reaches.includes("always") ? "always" : [...new Set(reaches.flat())];
}

function isUsersOwn(source: SourceFile): boolean {
  const isLocal = (place: string): boolean => place.endsWith("CLAUDE.local.md");
  const { host, loadedBy = [] } = source;
  return host !== undefined || isLocal(placeOf(source)) || (loadedBy.length > 0 && loadedBy.every(isLocal));
}

function readRules(source: SourceFile, reach: Reach): Reading {
  const note = openNote(source, USED_FIELDS);
  skipLines(note, findPointerLines(note.text), "it only points to another file");
  const isPersonal = isUsersOwn(source);
  if (!isPersonal) takePersonalChapters(note);
  const [first, second] = addSections(note, ({ kind, headings }) => ({
    headings,
    destination: isPersonal ? "personal" : reach === "always" && kind === "rule" ? "always" : "learnings",
    ...(reach !== "always" && reach.length > 0 && { paths: reach }),
  }));
  const description = textOf(note.fields.description);
  // Ring 0 shows a memory's summary, so there the rule itself must stay in that place.
  if (first && !second && first.destination !== "always") Object.assign(first, withSummary(first, description));
  else if (first && description) first.fields = { description };
  return note;
}
