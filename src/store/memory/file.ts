import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { inMib, LIMITS } from "../../text/limits.js";
import { findMergeMarkers, type Position, positionAt } from "../../text/lines.js";
import { layerOf } from "../layout.js";
import { locateValue, readYaml } from "../yaml/read.js";
import type { YamlMap } from "../yaml/simple.js";
import { type Fields, writeFields } from "../yaml/write.js";
import { type Memory, toMemory } from "./memory.js";

/** Offsets into a Markdown file's text. The header is the YAML between the two `---` lines. */
export type Frontmatter =
  | { kind: "none" | "unclosed"; bodyStart: 0 }
  | { kind: "closed"; headerStart: number; headerEnd: number; bodyStart: number };

// Blank lines above the header are a common slip, and the meaning is clear.
const OPENING = /^\s*---[ \t]*(?:\r\n|\n|\r)/;
const CLOSING = /[\r\n](?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|$)/g;

export function findFrontmatter(text: string): Frontmatter {
  const headerStart = OPENING.exec(text)?.[0].length;
  if (headerStart === undefined) return { kind: "none", bodyStart: 0 };
  CLOSING.lastIndex = headerStart - 1;
  const closing = CLOSING.exec(text);
  if (closing === null) return { kind: "unclosed", bodyStart: 0 };
  return { kind: "closed", headerStart, headerEnd: closing.index + 1, bodyStart: closing.index + closing[0].length };
}

export interface FileProblem extends Position {
  path: string;
  message: string;
}

/** A parsed Markdown file of the root. With a `problem` it has no `fields`; outside the layers it has no `memory`. */
export interface MemoryFile {
  path: string;
  /** Decoded, with `\n` line ends. */
  text: string;
  frontmatter: Frontmatter;
  fields?: YamlMap;
  memory?: Memory;
  problem?: FileProblem;
}

export function parseMemoryFile(path: string, bytes: Buffer): MemoryFile {
  if (bytes.length > LIMITS.fileBytes) return oversizedFile(path);
  let text: string;
  try {
    text = toLf(decodeText(bytes, "The file"));
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    return brokenFile(path, "", 0, error.message);
  }
  const conflict = findMergeMarkers(text);
  if (conflict !== undefined)
    return brokenFile(path, text, conflict, "The file holds a merge conflict. Keep one side, and delete the markers.");
  const frontmatter = findFrontmatter(text);
  if (frontmatter.kind === "unclosed") {
    return brokenFile(path, text, 0, 'The frontmatter is not closed. Add a line "---" after the last field.');
  }
  let fields: YamlMap = {};
  if (frontmatter.kind === "closed") {
    if (frontmatter.headerEnd - frontmatter.headerStart > LIMITS.headerLength) {
      const message = `The frontmatter is over ${LIMITS.headerLength} characters. Move the detail into the body.`;
      return brokenFile(path, text, 0, message);
    }
    const reading = readYaml(text.slice(frontmatter.headerStart, frontmatter.headerEnd));
    if (reading.problem) {
      const offset = frontmatter.headerStart + reading.problem.offset;
      return brokenFile(path, text, offset, `The frontmatter is not valid YAML: ${reading.problem.message}.`);
    }
    fields = reading.fields;
  }
  const layer = layerOf(path);
  const memory = layer && toMemory(path, layer, fields, text.slice(frontmatter.bodyStart));
  return { path, text, frontmatter, fields, memory };
}

export function oversizedFile(path: string): MemoryFile {
  return brokenFile(path, "", 0, `The file is over the limit of ${inMib(LIMITS.fileBytes)}. Split it.`);
}

export function brokenFile(path: string, text: string, offset: number, message: string): MemoryFile {
  const problem = { path, message, ...positionAt(text, offset) };
  return { path, text, frontmatter: { kind: "none", bodyStart: 0 }, problem };
}

export function describeProblem({ path, line, column, message }: FileProblem): string {
  return `${path}:${line}:${column}: ${message}`;
}

/** Where a field's value stands, or the top of the file when it is absent. Slow: use it only to report. */
export function locateField({ text, frontmatter }: MemoryFile, ...path: Array<string | number>): Position {
  if (frontmatter.kind !== "closed") return { line: 1, column: 1 };
  const offset = locateValue(text.slice(frontmatter.headerStart, frontmatter.headerEnd), path);
  return offset === undefined ? { line: 1, column: 1 } : positionAt(text, frontmatter.headerStart + offset);
}

export function renderMemoryFile(fields: Fields, body: string): Buffer {
  const text = toLf(body).trimEnd();
  return Buffer.from(`---\n${writeFields(fields)}---\n${text === "" ? "" : `\n${text}\n`}`);
}
