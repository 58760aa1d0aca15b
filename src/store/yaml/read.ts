import type { Document } from "yaml";
import { LIMITS } from "../../text/limits.js";
import { loadYaml } from "../../text/on-demand.js";
import { isYamlMap, readSimpleYaml, type YamlMap, type YamlValue } from "./simple.js";

export interface YamlProblem {
  message: string;
  offset: number;
}

export type YamlReading = { fields: YamlMap; problem?: undefined } | { fields?: undefined; problem: YamlProblem };

const LINE_LAYOUT = /^[ \u00a0]*(?:-[ \u00a0])?(?:[\w.-]+:[ \u00a0])?/gm;
const FENCE = /^\s*```/;
const QUOTE_IT = "put the value in double quotes";
const ADVICE: Record<string, string> = {
  BLOCK_AS_IMPLICIT_KEY: `a value holds ": "; ${QUOTE_IT}`,
  BAD_SCALAR_START: `a value starts with a character that YAML reserves; ${QUOTE_IT}`,
  RESOURCE_EXHAUSTION: `the values nest more than ${LIMITS.nesting} levels deep; flatten them`,
  DUPLICATE_KEY: "a field appears twice; keep one",
  TAB_AS_INDENT: "a tab is used to indent; use spaces",
  MULTILINE_IMPLICIT_KEY: 'a line is not of the form "name: value"; add the colon and a space',
};

/** Reads a map of fields from text with `\n` line ends. */
export function readYaml(text: string): YamlReading {
  const simple = readSimpleYaml(text);
  return simple ? { fields: simple } : readFullYaml(text);
}

export function readFullYaml(text: string): YamlReading {
  const document = parseYamlDocument(text);
  const [error] = document.errors;
  if (error && FENCE.test(text))
    return { problem: { message: "it is inside a code fence; delete the ``` lines", offset: 0 } };
  if (error) {
    const unclosed = /end with a ([\]}])/.exec(error.message)?.[1];
    // The parser notices an open bracket only on a later line.
    const offset = unclosed ? text.lastIndexOf(unclosed === "]" ? "[" : "{", error.pos[0]) : error.pos[0];
    const advice = unclosed ? `a bracket is not closed; add the ${unclosed}` : ADVICE[error.code];
    return { problem: { message: advice ?? error.message.replace(/:.*/s, ""), offset: Math.max(offset, 0) } };
  }
  try {
    const fields = toText(document.toJS({ maxAliasCount: LIMITS.aliases }) ?? {}, 0);
    if (isYamlMap(fields)) return { fields };
    return { problem: { message: 'expected lines of the form "name: value"', offset: 0 } };
  } catch {
    const message = `an alias (*) is unknown or the values nest too deeply; if * is meant as text, ${QUOTE_IT}`;
    return { problem: { message, offset: Math.max(text.search(/(?<=[\s[,])\*/), 0) } };
  }
}

function toText(value: unknown, depth: number): YamlValue {
  if (depth > LIMITS.nesting) throw new RangeError("nested too deeply");
  if (Array.isArray(value)) return value.map((item) => toText(item, depth + 1));
  if (!isYamlMap(value)) return String(value ?? "");
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, toText(item, depth + 1)]));
}

export function parseYamlDocument(text: string): Document.Parsed {
  // Text copied from a web page has no-break spaces where YAML needs plain ones. The swap keeps every offset.
  const spaced = text.replace(LINE_LAYOUT, (layout) => layout.replaceAll("\u00a0", " "));
  return loadYaml().parseDocument(spaced, { schema: "failsafe", prettyErrors: false, logLevel: "error" });
}

/** The offset of the value at `path`, or of its nearest parent that exists. Undefined when none does. */
export function locateValue(text: string, path: readonly (string | number)[]): number | undefined {
  const { isMap, isNode, isScalar, isSeq } = loadYaml();
  let node: unknown = parseYamlDocument(text).contents;
  let offset: number | undefined;
  for (const step of path) {
    if (isMap(node)) node = node.items.find(({ key }) => isScalar(key) && key.value === String(step))?.value;
    else node = isSeq(node) ? node.items[Number(step)] : undefined;
    if (!isNode(node)) break;
    offset = node.range?.[0];
  }
  return offset;
}
