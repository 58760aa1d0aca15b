import { type CompiledPolicy, mapInTime } from "../check/validate/compile-policy.js";
import { parseJson } from "../hosts/transcripts/format.js";
import { findHomePaths, type Hazard } from "../safety/hazards.js";
import { findControlCharacters, findInvisibleCharacters } from "../safety/hidden-text.js";
import { findSecrets, redact } from "../safety/redact.js";
import { MARKER, mergeSpans } from "../safety/secrets/span.js";
import { policyError } from "../store/settings/policy.js";
import type { Piece, SourceFile } from "./piece.js";

/** Hears of each change: what was done, and on which line of the text. */
type OnMend = (reason: string, line: number) => void;

const JSON_FILE = /\.(?:jsonl?|ndjson)$/i;
const PRIVATE_TAG = /<(\/?)private(?:\s[^<>]{0,200})?>/gi;
// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const COLOUR_CODE = /\x1b\[[\d;]*m/g;
// A string with no closing quote ends with its line.
const JSON_STRING = /"(?:[^"\\\n]|\\.)*"?/g;
const SPACING_CONTROL = /[\v\f\x85]/;

/**
 * Mends a whole file before it is split, since a title may cut a secret short and a private span may cross sections.
 * Every line keeps its number.
 */
export function mendSource(
  { name, text }: SourceFile,
  forbidden: readonly RegExp[],
  policy: CompiledPolicy,
  onMend: OnMend,
): string {
  if (JSON_FILE.test(name)) return mendJson(text, forbidden, onMend);
  const tooSlow = (): Error =>
    policyError(policy.origin, `secret_patterns did not finish on ${name}. Look for a nested repeat such as (a+)+.`);
  const visible = removeHidden(text, onMend);
  const findForbidden = (pattern: RegExp): Hazard[] => findAll(visible, pattern, "forbidden");
  const spans = [
    ...findClosedPrivateSpans(visible),
    ...findSecrets(visible),
    ...forbidden.flatMap(findForbidden),
    ...mapInTime(policy.secretPatterns, findForbidden, tooSlow).flat(),
  ];
  return redactSpans(visible, spans, onMend);
}

/** Mends every text of a piece, which may have been decoded from JSON or YAML since its file was mended. */
export function mendPiece(unsafe: Piece, forbidden: readonly RegExp[]): { piece: Piece; reasons: Set<string> } {
  const reasons = new Set<string>();
  const mend = (_: string, value: unknown): unknown =>
    typeof value === "string" ? mendValue(value, forbidden, (reason) => reasons.add(reason)) : value;
  return { piece: { ...JSON.parse(JSON.stringify(unsafe, mend)), destination: unsafe.destination }, reasons };
}

/** Mends one string at a time, since a marker across quotes or escapes would break a record. */
function mendJson(text: string, forbidden: readonly RegExp[], onMend: OnMend): string {
  return replaceSpans(text, findAll(text, JSON_STRING, "string"), (literal, _, line) => {
    const value = parseJson(literal);
    if (typeof value !== "string") return literal;
    return JSON.stringify(mendValue(value, forbidden, (reason) => onMend(reason, line)));
  });
}

function mendValue(text: string, forbidden: readonly RegExp[], onMend: OnMend): string {
  const visible = removeHidden(text.toWellFormed(), onMend);
  const allowed = redact(redactSpans(visible, findSecrets(visible), onMend), { forbidden, detect: "none" });
  if (allowed.count > 0) onMend("Redacted text that is marked <private> or forbidden.", 1);
  return shortenHomes(allowed.text, onMend);
}

export function shortenHomes(text: string, onMend?: OnMend): string {
  return replaceSpans(text, findHomePaths(text), (found, _, line) => {
    onMend?.("Wrote one person's home folder as ~.", line);
    return `~${/[\\/]$/.exec(found)?.[0]}`;
  });
}

function removeHidden(text: string, onMend: OnMend): string {
  const remove = (found: string, kind: string, line: number): string => {
    onMend(`Removed ${kind}.`, line);
    return SPACING_CONTROL.test(found) ? " " : "";
  };
  const plain = replaceSpans(text, findAll(text, COLOUR_CODE, "a terminal's colour code"), remove);
  return replaceSpans(plain, mergeSpans([...findControlCharacters(plain), ...findInvisibleCharacters(plain)]), remove);
}

function redactSpans(text: string, spans: readonly Hazard[], onMend: OnMend): string {
  return replaceSpans(text, mergeSpans(spans), (found, kind, line) => {
    const marker = `[REDACTED:${kind}]`;
    const isSecret = kind !== "private" && kind !== "forbidden";
    onMend(
      isSecret
        ? `Redacted a secret (${kind}). The source or git's history still holds it: replace it.`
        : `Redacted ${kind} text.`,
      line,
    );
    return (MARKER.test(marker) ? marker : "[REDACTED:secret]") + found.replace(/[^\n]+/g, "");
  });
}

function findAll(text: string, { source, flags }: RegExp, kind: string): Hazard[] {
  const found = [...text.matchAll(new RegExp(source, `${flags.replace(/[gy]/g, "")}g`))];
  return found.flatMap(({ 0: match, index: start }) => (match ? { kind, start, end: start + match.length } : []));
}

/** A tag that is never closed is more often a mention of the tag, so it costs the rest of its section alone. */
function findClosedPrivateSpans(text: string): Hazard[] {
  const open: number[] = [];
  return [...text.matchAll(PRIVATE_TAG)].flatMap(({ 0: tag, 1: slash, index }) => {
    if (!slash) open.push(index);
    const start = slash ? open.pop() : undefined;
    return start === undefined ? [] : { kind: "private", start, end: index + tag.length };
  });
}

/** The spans are in order and do not overlap. */
function replaceSpans(
  text: string,
  spans: readonly Hazard[],
  replace: (found: string, kind: string, line: number) => string,
): string {
  const countLineEnds = (part: string): number => part.split("\n").length - 1;
  let [result, position, line] = ["", 0, 1];
  for (const { kind, start, end } of spans) {
    const [before, found] = [text.slice(position, start), text.slice(start, end)];
    line += countLineEnds(before);
    result += before + replace(found, kind, line);
    line += countLineEnds(found);
    position = end;
  }
  return result + text.slice(position);
}
