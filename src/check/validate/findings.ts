import { redact } from "../../safety/redact.js";
import { locateField } from "../../store/memory-file.js";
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

/** Places one rule's problems in one file. `file` is undefined for a folder or a missing file. */
export function toFindings(
  source: FindingOrigin,
  file: CheckedFile | undefined,
  problems: readonly Problem[],
): Finding[] {
  const shown = problems.slice(0, MAX_PER_RULE_AND_FILE);
  const next = problems[shown.length];
  if (next) shown.push({ at: next.at, message: `${problems.length - shown.length} more of this kind are not listed.` });
  return shown.map(({ at, message }, index) => {
    if (file === undefined) return { ...source, ...TOP, message };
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
