import type { Hazard } from "../../safety/hazards.js";
import { redact, type Secret } from "../../safety/redact.js";
import { locateField, type MemoryFile } from "../../store/memory/file.js";
import { locateValue } from "../../store/yaml/read.js";
import type { YamlValue } from "../../store/yaml/simple.js";
import { byCodeUnit, type Position, positionAt } from "../../text/lines.js";
import type { Finding, Severity } from "./result.js";
import type { CheckedFile, FieldPath, Problem } from "./rule.js";

// Each position costs a pass over the file, and nobody reads more.
const MAX_PER_RULE_AND_FILE = 50;
// Placing a nested field parses the header again; past this much, the finding stands at the top of the file.
const MAX_REPARSED_LENGTH = 30_000;
const EXCERPT_LENGTH = 160;
const TOP: Position = { line: 1, column: 1 };
const QUOTED = /"(?:[^"\\]|\\.)*"/g;

type FindingOrigin = Pick<Finding, "rule" | "path"> & { severity: Severity };

/** Places one rule's problems in one file. `file` is undefined for a folder, a missing file or an instruction file. */
export function toFindings(
  source: FindingOrigin,
  file: CheckedFile | undefined,
  problems: readonly Problem[],
): Finding[] {
  const shown = problems.slice(0, MAX_PER_RULE_AND_FILE);
  const next = problems[shown.length];
  if (next) shown.push({ at: next.at, message: `${problems.length - shown.length} more of this kind are not listed.` });
  return shown.map(({ at, message }, index) => {
    const { line, column } = typeof at === "object" && !Array.isArray(at) ? at : TOP;
    if (file === undefined) return { ...source, line, column, message };
    const position = locate(file, at, index);
    const isWholeFile = at === undefined || (Array.isArray(at) && position.line === 1);
    const excerpt = isWholeFile ? undefined : excerptAt(file, position);
    return { ...source, ...position, message: hideSecrets(file, message), ...(excerpt && { excerpt }) };
  });
}

export function sortFindings(findings: Finding[]): Finding[] {
  return findings.sort(
    (a, b) => byCodeUnit(a.path, b.path) || a.line - b.line || a.column - b.column || byCodeUnit(a.rule, b.rule),
  );
}

function locate(file: CheckedFile, at: Problem["at"], earlier: number): Position {
  if (at === undefined) return TOP;
  if (typeof at === "number") return positionAt(file.text, at);
  if (!Array.isArray(at)) return { line: at.line, column: at.column };
  const canParse = earlier * file.frontmatter.bodyStart <= MAX_REPARSED_LENGTH;
  return locatePlainField(file, at) ?? (canParse ? locateField(file, ...at) : TOP);
}

// A whole root can be overdue at once, and the YAML parser takes a millisecond for each position.
function locatePlainField({ text, frontmatter }: CheckedFile, path: FieldPath): Position | undefined {
  if (path.length !== 1 || frontmatter.kind !== "closed") return undefined;
  const key = `\n${path[0]}: `;
  const start = text.indexOf(key, frontmatter.headerStart - 1);
  const isPlain = start >= 0 && start < frontmatter.headerEnd - 1 && /[^\s#&!]/.test(text.charAt(start + key.length));
  return isPlain ? positionAt(text, start + key.length) : undefined;
}

// A quoted value may be cut, unescaped or folded from several lines, so searching it for the secret would not do.
function hideSecrets({ secrets, pathSecrets }: CheckedFile, message: string): string {
  if (secrets.length + pathSecrets.length === 0) return message;
  return message.replace(QUOTED, (quoted) => (/[\p{L}\p{N}]/u.test(quoted) ? '"…"' : quoted));
}

function excerptAt({ text, secrets }: CheckedFile, { line, column }: Position): string | undefined {
  const lines = text.split("\n", line);
  const whole = lines.pop() ?? "";
  const lineStart = lines.reduce((offset, earlier) => offset + earlier.length + 1, 0);
  if (secrets.some(({ start, end }) => start <= lineStart + whole.length && end > lineStart)) return undefined;
  const from = whole.length > EXCERPT_LENGTH ? Math.max(column - EXCERPT_LENGTH / 2, 0) : 0;
  const to = from + EXCERPT_LENGTH;
  const excerpt = `${from > 0 ? "…" : ""}${whole.slice(from, to)}${to < whole.length ? "…" : ""}`;
  // What is too doubtful to be a finding still stays out of a CI log.
  return redact(excerpt, { detect: "labelled" }).count > 0 ? undefined : excerpt;
}

export type FileSecrets = Pick<CheckedFile, "secrets" | "pathSecrets">;

// Locating a field parses the header again. Past this many, the whole header counts as the secret.
const MAX_LOCATED = 5;
const FIELD_END = /\n(?=[^\s#-])|$/;

/** What `find` sees in a file's text, its decoded header and its path. */
export function findFileSecrets(file: MemoryFile, find: (text: string) => Secret[]): FileSecrets {
  // The text comes after the path, so that its cues are still known when the other rules ask.
  const pathSecrets = find(file.path);
  const plain = find(file.text);
  const encoded = findInDecodedHeader(file, find, plain).slice(0, MAX_LOCATED + 1);
  const fields = encoded.map(({ kind, at }, index) => ({ kind, ...spanOf(file, index < MAX_LOCATED ? at : []) }));
  return { secrets: [...plain, ...fields], pathSecrets };
}

/** The whole of a field as typed, so that no excerpt shows a part of it. */
function spanOf({ text, frontmatter }: MemoryFile, at: FieldPath): Pick<Secret, "start" | "end"> {
  const { headerStart = 0, headerEnd = 0 } = frontmatter.kind === "closed" ? frontmatter : {};
  const offset = at.length > 0 ? locateValue(text.slice(headerStart, headerEnd), at) : undefined;
  if (offset === undefined) return { start: headerStart, end: headerEnd };
  const start = headerStart + offset;
  return { start, end: start + text.slice(start, headerEnd).search(FIELD_END) };
}

/** Any finding may name a file, in its path, its message or its excerpt. */
export function hidePathSecrets(findings: Finding[], files: readonly CheckedFile[]): Finding[] {
  const values = files.flatMap(({ path, pathSecrets }) => pathSecrets.map(({ start, end }) => path.slice(start, end)));
  if (values.length === 0) return findings;
  const hide = (text: string): string =>
    values.reduce((rest, value) => rest.replaceAll(value.replace(/\.md$/, ""), "[REDACTED:secret]"), text);
  return findings.map((finding) => ({
    ...finding,
    path: hide(finding.path),
    message: hide(finding.message),
    ...(finding.excerpt && { excerpt: hide(finding.excerpt) }),
  }));
}

type Find = (text: string) => Hazard[];

/** The header as an agent gets it: each name and value, with escapes and folded lines resolved. */
interface DecodedHeader {
  text: string;
  fields: Array<{ at: FieldPath; end: number }>;
}

// An escape, a doubled quote, a block, an alias, or a value that goes on in the next line.
const MAY_DIFFER = /\\|''|[:-] [>|*]|\n[ \t]+[^\s-]|\n[ \t]+-\S/;
// The rules ask about one file after the other.
let latest: { fields: object; header: DecodedHeader | null } | undefined;

/** What `find` sees in a file's text, and in its header once decoded, as a rule's problems. */
export function findInContent(file: MemoryFile, find: Find, describe: (kind: string) => string): Problem[] {
  const plain = find(file.text);
  if (plain.length === 0 && decodeHeader(file) === null) return [];
  const messages = new Map([...new Set(plain.map(({ kind }) => kind))].map((kind) => [kind, describe(kind)]));
  return [
    ...plain.map(({ kind, start }) => ({ at: start, message: messages.get(kind) as string })),
    ...findInDecodedHeader(file, find, plain).map(({ kind, at }) => ({ at, message: describe(kind) })),
  ];
}

/** What only decoding the header reveals. `plain` is what was found in the text as it stands. */
function findInDecodedHeader(
  file: MemoryFile,
  find: Find,
  plain: readonly Hazard[],
): Array<{ kind: string; at: FieldPath }> {
  const header = decodeHeader(file);
  if (header === null) return [];
  const keyOf = (text: string, { start, end }: Hazard): string =>
    text.slice(start, end).replace(/\s+/g, " ").replaceAll("\\\\", "\\");
  const inHeader = plain.filter(({ start }) => start < file.frontmatter.bodyStart);
  const known = new Set(inHeader.map((hazard) => keyOf(file.text, hazard)));
  const revealed = find(header.text).filter((hazard) => !known.has(keyOf(header.text, hazard)));
  let index = 0;
  return revealed
    .sort((a, b) => a.start - b.start)
    .map(({ kind, start }) => {
      while ((header.fields[index]?.end ?? Number.POSITIVE_INFINITY) <= start) index++;
      return { kind, at: header.fields[index]?.at ?? [] };
    });
}

function decodeHeader({ text, frontmatter, fields }: MemoryFile): DecodedHeader | null {
  if (frontmatter.kind !== "closed" || fields === undefined) return null;
  if (latest?.fields !== fields) {
    const mayDiffer = MAY_DIFFER.test(text.slice(frontmatter.headerStart, frontmatter.headerEnd));
    latest = { fields, header: mayDiffer ? { text: "", fields: [] } : null };
    if (latest.header) appendValue(latest.header, fields, []);
  }
  return latest.header;
}

function appendValue(header: DecodedHeader, value: YamlValue, at: FieldPath): void {
  const name = at.at(-1);
  // The name stays beside the value, since `password:` is what marks a secret.
  if (typeof name === "string") header.text += `${name}: `;
  header.text += typeof value === "string" ? `${value}\n` : "\n";
  header.fields.push({ at, end: header.text.length });
  if (typeof value === "string") return;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
    appendValue(header, item, [...at, key]);
}
