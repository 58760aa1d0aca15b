import { createReadStream } from "node:fs";
import type { ErrorObject } from "ajv";
import isItem from "#shapes/candidate";
import { parseJson } from "../model/request.js";
import { GUARD_KEYS } from "../store/memory/memory.js";
import { isYamlMap } from "../store/yaml/simple.js";
import { decodeText, toLf } from "../text/encoding.js";
import { MemrepoError } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { positionAt, shorten } from "../text/lines.js";
import { readWithinLimit } from "../text/paths.js";
import schema from "./candidate.schema.json" with { type: "json" };
import type { Answer, Item } from "./task.js";

const EXPECTED = 'Give a JSON or YAML list such as [{"summary": "…", "why": "…"}].';
const FENCE = /^(?:```|~~~).*$/m;
const KNOWN = [...Object.keys(schema.properties), "recommended_destination", "general_rule", "scope_hint"];

type Schema = {
  type: "object" | "array" | "string" | "number";
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: string[];
};

type Redact = (text: string) => string;

interface ReadAnswer {
  /** Each item, or what is wrong with it. */
  items: Array<Item | string>;
  sessions: Answer["sessions"];
  warnings: string[];
}

/** Checks and redacts an answer. `source` is a file, `-` for standard input, or the answer itself. */
export async function readAnswer(source: unknown, redact: Redact): Promise<ReadAnswer> {
  const label = typeof source !== "string" ? "The value of candidates" : source === "-" ? "Standard input" : source;
  const value = typeof source === "string" ? await parseList(await readText(source, label), label) : source;
  const list = toList(value, label);
  if (list.length > LIMITS.listedCandidates) {
    const limit = `over the limit of ${LIMITS.listedCandidates}`;
    throw invalidList(`${label} has ${list.length} items, ${limit}. Give them in parts.`);
  }
  const warnings = list.flatMap((raw, index) =>
    Object.keys(isYamlMap(raw) ? raw : {})
      .filter((name) => !KNOWN.includes(name))
      .map((name) => `Item ${index + 1}: the field "${shorten(redact(name), 40)}" is unknown, and ignored.`),
  );
  const items = list.map((raw) => readItem(raw, redact));
  const given = [tidy((isYamlMap(value) && value.sessions) || [], redact)].flat();
  const sessions = given.filter(isSessionSummary);
  if (sessions.length < given.length) warnings.push('Each of "sessions" needs "session" and "summary", or is ignored.');
  return { items, sessions, warnings };
}

function isSessionSummary(value: unknown): value is Answer["sessions"][number] {
  return isYamlMap(value) && typeof value.session === "string" && typeof value.summary === "string";
}

function readItem(raw: unknown, redact: Redact): Item | string {
  if (!isYamlMap(raw)) return 'It must be an object with "summary" and "why".';
  const { guard, attributes } = raw;
  const fields = {
    ...raw,
    ...(raw.recommended_destination === "rollout_summaries" && raw.confidence === undefined && { confidence: 0 }),
    layer: raw.layer ?? wishedLayer(raw),
    attributes: isYamlMap(attributes) ? Object.entries(attributes).map((pair) => pair.join("=")) : attributes,
  };
  // Redaction would change what a guard refuses. The gates turn away one that holds a secret.
  const item = {
    ...(tidy(fields, redact) as object),
    guard: isYamlMap(guard) ? withoutEmpty(guard) : guard || undefined,
  };
  if (isYamlMap(guard) && Object.keys(guard).some((key) => !GUARD_KEYS.some((known) => known === key)))
    return `"guard" may only have: ${GUARD_KEYS.join(", ")}.`;
  return isItem<Item>(item) ? item : describeFault(isItem.errors?.[0] as ErrorObject);
}

function wishedLayer({ recommended_destination, general_rule, scope_hint }: Record<string, unknown>): unknown {
  if (recommended_destination === "rollout_summaries") return undefined;
  if (typeof recommended_destination === "string" && recommended_destination !== "")
    return recommended_destination.replace(/^memories\/|_memory\/?$|\/$/g, "");
  return String(general_rule) === "true" || scope_hint === "global" ? "core" : undefined;
}

/** Redacts every text, and leaves out what is empty. No field lies deeper than a relation's target. */
function tidy(value: unknown, redact: Redact, depth = 3): unknown {
  if (typeof value === "string") return redact(value.toWellFormed().normalize()).trim();
  if (depth === 0) return value;
  const inner = (part: unknown): unknown => tidy(part, redact, depth - 1);
  if (Array.isArray(value)) return value.map(inner);
  if (!isYamlMap(value)) return value;
  return withoutEmpty(Object.fromEntries(Object.entries(value).map(([key, part]) => [key, inner(part)])));
}

function withoutEmpty(fields: object): object {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => (value ?? "") !== ""));
}

function describeFault({ instancePath, keyword, params, message }: ErrorObject): string {
  const field = [...instancePath.split("/"), params.missingProperty].filter(Boolean).join(".");
  if (keyword === "required") return `"${field}" must be given.`;
  return `"${field}" ${keyword === "enum" ? `must be one of: ${params.allowedValues.join(", ")}` : message}.`;
}

function invalidList(message: string): MemrepoError {
  return new MemrepoError("invalid-candidates", `${message} Nothing was written.`);
}

function toList(value: unknown, label: string): unknown[] {
  if (Array.isArray(value)) return value;
  const { candidates, summary } = (value ?? {}) as Record<string, unknown>;
  if (Array.isArray(candidates)) return candidates;
  if (candidates === undefined && summary !== undefined) return [value];
  throw invalidList(`${label} holds no list of candidates. ${EXPECTED}`);
}

async function readText(source: string, label: string): Promise<string> {
  if (source === "-" && process.stdin.isTTY)
    throw invalidList(`${label} is a terminal. Pipe a list in, or name a file.`);
  try {
    const bytes = await readWithinLimit(source === "-" ? process.stdin : createReadStream(source), label);
    return toLf(decodeText(bytes, label));
  } catch (error) {
    // Reading a folder fails without naming it.
    throw Object.assign(error as Error, { path: label });
  }
}

async function parseList(whole: string, label: string): Promise<unknown> {
  const [before = "", fenced, ...after] = whole.split(FENCE);
  if (after.length > 1) throw invalidList(`${label} has several fenced blocks. Put all candidates in one.`);
  // Blank lines stand in for the prose, so that errors give the file's own line numbers.
  const text = fenced === undefined ? whole : before.replace(/[^\n]/g, "") + fenced;
  return parseJson(text) ?? parseYaml(text, label);
}

async function parseYaml(text: string, label: string): Promise<unknown> {
  const { isScalar, parseDocument, visit } = await import("yaml");
  const fault = (offset: number, problem: string): MemrepoError =>
    invalidList(`${label}:${positionAt(text, offset).line}: ${problem}.`);
  const document = parseDocument(text, { schema: "failsafe", customTags: ["null"], prettyErrors: false });
  const [error] = document.errors;
  if (error) {
    const cause = error.code.toLowerCase().replaceAll("_", " ");
    throw fault(
      error.pos[0],
      `This is not valid JSON or YAML (${cause}). Close every bracket, and quote text that holds ": "`,
    );
  }
  visit(document, {
    Pair(_, { key, value }): void {
      const isProse = isScalar(key) && ["summary", "why", "title", "body"].includes(String(key.value));
      if (!isProse || !isScalar(value) || value.type !== "PLAIN") return;
      const end = value.range?.[1] ?? 0;
      if (/^[ \t]+#\S/.test(text.slice(end, end + 80)))
        throw fault(end, `YAML cuts "${key.value}" at the #. Put it in quotes`);
    },
  });
  try {
    return document.toJS({ maxAliasCount: LIMITS.aliases });
  } catch {
    throw invalidList(`${label} has a value that starts with *, which YAML takes for an alias. Put it in quotes.`);
  }
}

/** The schema of an answer with only these optional fields, for a configured model. */
export function answerSchema(fields: readonly string[]): object {
  const required = ["summary", "why", "quote"];
  const asked = Object.entries(schema.properties).filter(([name]) => [...required, ...fields].includes(name));
  const listOf = (properties: object, needed = Object.keys(properties)): Schema =>
    ({ type: "array", items: { type: "object", properties, required: needed } }) as Schema;
  const properties: Record<string, Schema> = { candidates: listOf(Object.fromEntries(asked), required) };
  if (fields.includes("sessions"))
    properties.sessions = listOf({ session: { type: "string" }, summary: { type: "string" } });
  return toStrict({ type: "object", properties });
}

/** Strict servers want every key required and no other allowed, so an optional one may be null instead. */
function toStrict({ type, properties, required = [], items, enum: choices }: Schema): object {
  if (!properties) return { type, ...(items && { items: toStrict(items) }), ...(choices && { enum: choices }) };
  const strict = Object.entries(properties).map(([name, field]) => [
    name,
    required.includes(name) || field.type === "array"
      ? toStrict(field)
      : { anyOf: [toStrict(field), { type: "null" }] },
  ]);
  return {
    type,
    properties: Object.fromEntries(strict),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}
