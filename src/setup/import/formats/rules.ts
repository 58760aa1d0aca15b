import { posix } from "node:path";
import { placeOf, type Reach, reachOf } from "../../../store/instructions/reach.js";
import { textOf } from "../../../store/memory.js";
import { oneLine } from "../../../text/lines.js";
import type { Reading, SourceFile } from "../piece.js";
import { addSections, openNote, type Routing } from "./note.js";

const REACH_FIELDS = [
  "globs",
  "alwaysApply",
  "applyTo",
  "excludeAgent",
  "paths",
  "trigger",
  "inclusion",
  "fileMatchPattern",
];
export const STATUS_FILE = /(?:^|\/)(?:active[-_]?context|progress)\.md$/i;

/** Where a host would look for the file, if it is an instruction file. Two hosts' rules are known by their ending too. */
export function rulePlaceOf({ place }: SourceFile): string | undefined {
  const name = posix.basename(place).toLowerCase();
  if (placeOf(place)) return place;
  if (name.endsWith(".mdc")) return `.cursor/rules/${name}`;
  return name.endsWith(".instructions.md") ? `.github/instructions/${name}` : undefined;
}

/** Every section of an instruction file has the reach that its host gives the file, whatever the section says. */
export function readRules(source: SourceFile): Reading {
  const place = rulePlaceOf(source);
  const others = source.loadedBy.filter((loader) => loader.place !== place);
  const loaders = place ? [{ place, ...reachOf(place, source.text) }, ...others] : others;
  const shared = loaders.filter(({ place }) => !source.host && !place.endsWith("CLAUDE.local.md"));
  const routing = routeTo(shared.length > 0 ? shared : loaders);
  return readWithReach(source, shared.length > 0 ? routing : { ...routing, destination: "personal" });
}

/** Serena lists its memories, and an agent asks for the one that it needs. */
export function readSerenaMemory(source: SourceFile): Reading {
  return readWithReach(source, { destination: "learnings", onRequest: true });
}

/** Cline reads its whole memory bank before each task. Two of its files only say how far the work has come. */
export function readMemoryBank(source: SourceFile): Reading {
  if (STATUS_FILE.test(source.place)) return readWithReach(source, { destination: "sessions" });
  const folder = source.place.replace(/(?<=^|\/)memory-bank\/.*/, "");
  return readWithReach(source, routeTo([reachOf(`${folder}AGENTS.md`, "")]));
}

/** A file that is loaded in several ways holds wherever one of them does. */
function routeTo(reaches: readonly Reach[]): Routing {
  const widest = (["always", "paths"] as const).find((kind) => reaches.some(({ when }) => when === kind)) ?? "request";
  const chosen = reaches.filter(({ when }) => when === widest);
  const [agent, ...others] = new Set(chosen.map(({ agent }) => agent));
  return {
    destination: widest === "always" ? "always" : "learnings",
    ...(widest === "paths" && { paths: [...new Set(chosen.flatMap(({ paths }) => paths))] }),
    ...(widest === "request" && { onRequest: true }),
    ...(agent && others.length === 0 && { agent }),
  };
}

function readWithReach(source: SourceFile, routing: Routing): Reading {
  const note = openNote(source, ["description", ...REACH_FIELDS]);
  const [first] = addSections(note, routing);
  const description = oneLine(textOf(note.fields.description));
  // An agent asks for a rule by its description. Any other rule is shown by its own first sentence.
  if (first && description)
    Object.assign(first, routing.onRequest ? { summary: description } : { fields: { description } });
  return note;
}
