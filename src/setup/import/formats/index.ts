import { placeOf } from "../../../store/instructions/reach.js";
import type { Lines, Reading, SourceFile } from "../piece.js";
import { isClaudeTopic, isCodexMemory, readClaudeTopic, readCodexMemory, readFlatMemory } from "./agent-memory.js";
import { isMcpMemory, readMcpMemory } from "./mcp-memory.js";
import { dayOfNote, isBasicMemory, readBasicMemory, readDailyNote, readMarkdown } from "./notes.js";
import { isDecisionRecord, readDecisionRecord, readLearningsLog } from "./records.js";
import { readMemoryBank, readRules, readSerenaMemory, rulePlaceOf, STATUS_FILE } from "./rules.js";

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
