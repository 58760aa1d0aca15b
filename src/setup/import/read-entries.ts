import { posix } from "node:path";
import type { CompiledPolicy } from "../../check/validate/compile-policy.js";
import { mapInTime } from "../../check/validate/time-limit.js";
import { guessType } from "../../language/statements/index.js";
import type { Hazard } from "../../safety/hazard.js";
import { forbiddenPatterns } from "../../safety/redact.js";
import { findShellPayloads } from "../../safety/shell-payloads.js";
import type { Draft } from "../../store/draft.js";
import { policyError } from "../../store/policy.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { oneLine } from "../../text/lines.js";
import { countTokens } from "../../text/tokens.js";
import { type Entry, flatten, nameLines, wholeText } from "./entry.js";
import { readSource } from "./formats/index.js";
import { findForbidden, mendFile, mendJson, mendValue, type OnMend, shortenHomes } from "./mend.js";
import type { Piece, SourceFile } from "./piece.js";
import type { Report } from "./result.js";

export interface ReadFile {
  name: string;
  format: string;
  /** What it costs every session. */
  tokens: number;
  entries: Entry[];
}

const JSON_FILE = /\.(?:jsonl?|ndjson)$/i;
const RELATIVE_LINK = /\]\((?![a-z]+:|[#/])/i;

/** Reads one file into pieces that are safe to store. */
export function readEntries(root: Root, found: SourceFile, policy: CompiledPolicy, report: Report): ReadFile {
  const name = shortenHomes(found.name);
  const forbidden = forbiddenPatterns(root.settings["redaction.patterns"]);
  const tooSlow = (): Error =>
    policyError(policy.origin, `secret_patterns did not finish on ${name}. Look for a nested repeat such as (a+)+.`);
  const findOthers = (text: string): Hazard[] => [
    ...findForbidden(text, forbidden),
    ...mapInTime(policy.secretPatterns, (pattern) => findForbidden(text, [pattern]), tooSlow).flat(),
  ];
  const onMend: OnMend = (reason, line) => void report.mended.push({ source: `${name}:${line}`, reason });
  const text = JSON_FILE.test(name)
    ? mendJson(found.text, forbidden, onMend)
    : mendFile(found.text, findOthers, onMend);

  const file = { ...found, text };
  const { pieces, skipped, format, alwaysLoaded } = readSource(file);
  for (const { lines, reason } of skipped) report.skipped.push({ source: nameLines(name, lines), reason });
  const entries = pieces.map((piece) => {
    const source = nameLines(name, piece.lines);
    const reasons = new Set<string>();
    const safe = mapTexts(piece, (value) => mendValue(value, forbidden, (reason) => reasons.add(reason)));
    for (const reason of reasons) report.mended.push({ source, reason });
    const entry = toEntry({ ...safe, destination: piece.destination }, { ...file, name }, source, policy);
    return { ...entry, wasAlwaysLoaded: alwaysLoaded || piece.destination === "always" };
  });
  return { name, format, tokens: alwaysLoaded ? countTokens(found.text) : 0, entries };
}

function toEntry(
  piece: Piece,
  file: SourceFile,
  source: string,
  { rules }: CompiledPolicy,
): Omit<Entry, "wasAlwaysLoaded"> {
  const draft: Draft = {
    title: oneLine(piece.title),
    summary: oneLine(piece.summary),
    body: piece.body,
    layer: piece.destination === "personal" ? "personal" : "learnings",
    type: piece.type ?? guessType(piece.summary),
    appliesTo: piece.appliesTo ?? "all",
    tags: piece.tags ?? [],
    paths: piece.paths ?? [],
    source: [source],
    evidence: [`Written in ${file.name}`],
  };
  const text = wholeText(draft);
  // The same relative link means another file in another folder.
  const folder = RELATIVE_LINK.test(text) ? posix.dirname(file.name) : "";
  const { day, fields, relations } = piece;
  const said = [flatten(draft.title), text, draft.paths, draft.appliesTo, folder, day, fields, relations];
  if (piece.status) said.push(piece.status);
  const mark = { file: file.name, hash: shortHash(JSON.stringify(said), 10) };
  const isRuleOn = (rules["pipe-to-shell"] ?? "error") === "error";
  const [payload] = isRuleOn ? findShellPayloads([draft.title, draft.summary, draft.body].join("\n")) : [];
  return { piece, draft, file, source, mark, hazard: payload?.kind };
}

function mapTexts<Value>(value: Value, change: (text: string) => string): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change)) as Value;
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)])) as Value;
}
