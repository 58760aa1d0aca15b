import { createReadStream } from "node:fs";
import { parseJson } from "../../../language/model/json.js";
import { decodeText, toLf } from "../../../text/encoding.js";
import { MemrepoError } from "../../../text/errors.js";
import { LIMITS, readWithinLimit } from "../../../text/limits.js";
import { positionAt } from "../../../text/lines.js";

const EXPECTED = 'Give a JSON or YAML list such as [{"summary": "…", "why": "…"}].';
const FENCE = /^(?:```|~~~).*$/m;

export function invalidList(message: string): MemrepoError {
  return new MemrepoError("invalid-candidates", `${message} Nothing was written.`);
}

/** The items of a candidate list, still unchecked. `source` is a file, `-` for standard input, or the list itself. */
export async function readList(source: unknown): Promise<unknown[]> {
  const label = typeof source !== "string" ? "The value of candidates" : source === "-" ? "Standard input" : source;
  const value = typeof source === "string" ? await parseList(await readText(source, label), label) : source;
  const items = toItems(value, label);
  if (items.length <= LIMITS.listedCandidates) return items;
  throw invalidList(
    `${label} has ${items.length} items, over the limit of ${LIMITS.listedCandidates}. Give them in parts.`,
  );
}

function toItems(value: unknown, label: string): unknown[] {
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
