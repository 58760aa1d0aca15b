import type { Format, Lines, Reading, SourceFile } from "../piece.js";
import { basicMemory } from "./basic-memory.js";
import { claudeMemory } from "./claude-memory.js";
import { claudeRule } from "./claude-rule.js";
import { clineRule } from "./cline-rule.js";
import { codexMemory } from "./codex-memory.js";
import { copilotRule } from "./copilot-rule.js";
import { cursorRule } from "./cursor-rule.js";
import { dailyNote } from "./daily-note.js";
import { decisionRecord } from "./decision-record.js";
import { flatMemory } from "./flat-memory.js";
import { instructions } from "./instructions.js";
import { learningsLog } from "./learnings-log.js";
import { mcpMemory } from "./mcp-memory.js";
import { memoryBank } from "./memory-bank.js";
import { OTHER_HOSTS_RULES } from "./other-hosts.js";
import { blankLines } from "./outline.js";
import { plainMarkdown } from "./plain-markdown.js";
import { findOwnBlocks } from "./pointers.js";

/** The first that recognises a file reads it. */
const FORMATS: readonly Format[] = [
  mcpMemory,
  cursorRule,
  claudeRule,
  copilotRule,
  clineRule,
  ...OTHER_HOSTS_RULES,
  decisionRecord,
  memoryBank,
  learningsLog,
  codexMemory,
  claudeMemory,
  dailyNote,
  instructions,
  basicMemory,
  flatMemory,
];

export interface SourceReading extends Reading {
  format: string;
  /** The host loaded this file in every session. */
  alwaysLoaded: boolean;
}

/** The pieces of a file in their order there, and whatever is in none. */
export function readSource(file: SourceFile, project: string): SourceReading {
  const ownBlock = findOwnBlocks(file.text);
  const rest = blankLines(file.text, ownBlock);
  // A title that stands over nothing but our block is no rule, however it is worded.
  const source = { ...file, text: ownBlock.length > 0 && /^\s*# .*\s*$/.test(rest) ? "" : rest };
  const format = FORMATS.find((known) => known.recognises(source)) ?? plainMarkdown;
  const { pieces, skipped } = format.read(source, project);
  skipped.push(...ownBlock.map((lines) => ({ lines, reason: "memrepo wrote it" })));
  if (pieces.length + skipped.length === 0) skipped.push({ reason: "it holds no text to keep" });
  return {
    pieces: pieces.toSorted(byFirstLine),
    skipped: skipped.toSorted(byFirstLine),
    format: format.name,
    alwaysLoaded: format.isAlwaysLoaded?.(source) ?? false,
  };
}

function byFirstLine(one: { lines?: Lines }, other: { lines?: Lines }): number {
  return (one.lines?.[0] ?? 0) - (other.lines?.[0] ?? 0);
}
