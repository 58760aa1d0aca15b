import { posix } from "node:path";
import { placeOf } from "../../store/instructions/places.js";
import { type Reach, reachOf } from "../../store/instructions/reach.js";
import { textOf } from "../../store/memory/memory.js";
import { oneLine } from "../../text/lines.js";
import type { Lines, Reading, SourceFile } from "../piece.js";
import { isClaudeTopic, isCodexMemory, readClaudeTopic, readCodexMemory, readFlatMemory } from "./agent-memory.js";
import {
  addSections,
  dayOfNote,
  isBasicMemory,
  openNote,
  type Routing,
  readBasicMemory,
  readDailyNote,
  readMarkdown,
} from "./note.js";
import { isDecisionRecord, isMcpMemory, readDecisionRecord, readLearningsLog, readMcpMemory } from "./records.js";

export const MEMORY_FILE = /(?:^|\/)(?:MEMORY|memory)\.md$/;

interface Format {
  name: string;
  /** Where a bare `import` looks for it, at any depth of the project. */
  place?: RegExp;
  /** Whether a file that lies elsewhere is one too. */
  recognises?(source: SourceFile): unknown;
  read(source: SourceFile): Reading;
}

/** The first that knows a file reads it, and any other file is plain Markdown. */
const FORMATS: readonly Format[] = [
  { name: "mcp-memory", place: /^memory\.jsonl$/, recognises: isMcpMemory, read: readMcpMemory },
  { name: "instructions", recognises: (source) => rulePlaceOf(source) ?? source.loadedBy[0], read: readRules },
  { name: "serena-memory", place: /(?:^|\/)\.serena\/memories\/.+\.md$/, read: readSerenaMemory },
  {
    name: "decision-record",
    place: /(?:^|\/)(?:adrs?|decisions|decision-records)\/(?:adr[-_]?)?\d+[-_][^/]*\.md$/i,
    recognises: isDecisionRecord,
    read: readDecisionRecord,
  },
  {
    name: "memory-bank",
    place: /(?:^|\/)memory-bank\/.+\.md$/,
    recognises: ({ place }) => STATUS_FILE.test(place),
    read: readMemoryBank,
  },
  { name: "learnings-log", place: /(?:^|\/)\.learnings\/.+\.md$/, read: readLearningsLog },
  { name: "codex-memory", recognises: isCodexMemory, read: readCodexMemory },
  { name: "claude-code-memory", recognises: isClaudeTopic, read: readClaudeTopic },
  { name: "daily-note", recognises: dayOfNote, read: readDailyNote },
  { name: "basic-memory", recognises: isBasicMemory, read: readBasicMemory },
  {
    name: "flat-memory",
    place: /^(?:MEMORY|memory)\.md$/,
    recognises: ({ place, host }) => host ?? (MEMORY_FILE.test(place) || place.startsWith("memory/")),
    read: (source) => readFlatMemory(source, MEMORY_FILE.test(source.place) ? "always" : "learnings"),
  },
];

/** Whether agents keep instructions or memory at this path from a project's top. */
export function isKnownPlace(path: string): boolean {
  return placeOf(path) !== undefined || FORMATS.some(({ place }) => place?.test(path));
}

/** The pieces of a file in their order there, and whatever is in none. */
export function readSource(source: SourceFile): Reading & { format: string } {
  const known = FORMATS.find(({ place, recognises }) => place?.test(source.place) || recognises?.(source));
  const { pieces, skipped } = (known?.read ?? readMarkdown)(source);
  skipped.push(...source.omitted);
  if (pieces.length + skipped.length === 0) skipped.push({ reason: "it holds no text to keep" });
  return {
    pieces: pieces.toSorted(byFirstLine),
    skipped: skipped.toSorted(byFirstLine),
    format: placeOf(rulePlaceOf(source) ?? "")?.format ?? known?.name ?? "markdown",
  };
}

function byFirstLine(one: { lines?: Lines }, other: { lines?: Lines }): number {
  return (one.lines?.[0] ?? 0) - (other.lines?.[0] ?? 0);
}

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
const STATUS_FILE = /(?:^|\/)(?:active[-_]?context|progress)\.md$/i;

/** Where a host would look for the file, if it is an instruction file. Two hosts' rules are known by their ending too. */
function rulePlaceOf({ place }: SourceFile): string | undefined {
  const name = posix.basename(place).toLowerCase();
  if (placeOf(place)) return place;
  if (name.endsWith(".mdc")) return `.cursor/rules/${name}`;
  return name.endsWith(".instructions.md") ? `.github/instructions/${name}` : undefined;
}

/** Every section of an instruction file has the reach that its host gives the file, whatever the section says. */
function readRules(source: SourceFile): Reading {
  const place = rulePlaceOf(source);
  const others = source.loadedBy.filter((loader) => loader.place !== place);
  const loaders = place ? [{ place, ...reachOf(place, source.text) }, ...others] : others;
  const shared = loaders.filter(({ place }) => !source.host && !place.endsWith("CLAUDE.local.md"));
  const routing = routeTo(shared.length > 0 ? shared : loaders);
  return readWithReach(source, shared.length > 0 ? routing : { ...routing, destination: "personal" });
}

/** Serena lists its memories, and an agent asks for the one that it needs. */
function readSerenaMemory(source: SourceFile): Reading {
  return readWithReach(source, { destination: "learnings", onRequest: true });
}

/** Cline reads its whole memory bank before each task. Two of its files only say how far the work has come. */
function readMemoryBank(source: SourceFile): Reading {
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
