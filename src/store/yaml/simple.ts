/** YAML as memrepo reads it: every scalar is the text that was typed, so `1.10` and `12e3456` survive. */
export type YamlValue = string | YamlValue[] | YamlMap;
export interface YamlMap {
  [key: string]: YamlValue;
}

// Whatever needs the full parser wherever it stands: tabs, control characters, no-break spaces and rare line breaks.
const UNUSUAL = /[^\n\x20-\x7e\u00a1-\u2027\u202a-\ufefe\uff00-\ufffd]/;
const KEY = /^[A-Za-z][\w-]{0,200}:(?: |$)/;
const BLANK = /^ *(?:#|$)/;
const NESTED = /^-? /;
const INDICATOR = /^[-?:,[\]{}#&*!|>'"%@` ]/;
// Most values: they start with a letter or digit of any script, and hold no comment, colon or trailing space.
const PLAIN = /^[\w\u00c0-\uffff][^#:]*(?<! )$/;
const QUOTED = /^(?:"(?:[^"\\]|\\["\\nt])*"|'(?:[^']|'')*')/;
const LINE_TAIL = /^(?: +#.*| *)$/;
const SPACE = " ".charCodeAt(0);
const HASH = "#".charCodeAt(0);
const MAX_DEPTH = 3;
const MAX_LINE_LENGTH = 10_000;

type Parsed = [value: YamlValue, rest: string] | undefined;

/**
 * Reads the plain subset of YAML that nearly every header uses, many times faster than the `yaml` package.
 * Undefined means "not sure": the caller then asks the full parser. A property test keeps the two equal.
 */
export function readSimpleYaml(text: string): YamlMap | undefined {
  if (UNUSUAL.test(text)) return undefined;
  const lines = text.split("\n").filter((line) => !isBlank(line));
  return lines.some((line) => line.length > MAX_LINE_LENGTH) ? undefined : readBlockMap(lines, 0);
}

function isBlank(text: string): boolean {
  return text === "" || (text.charCodeAt(0) <= HASH && BLANK.test(text));
}

function readKey(text: string): string | undefined {
  return KEY.test(text) ? text.slice(0, text.indexOf(":")) : undefined;
}

function readBlockMap(lines: string[], depth: number): YamlMap | undefined {
  const map: YamlMap = {};
  for (let index = 0; index < lines.length; ) {
    const line = lines[index++] as string;
    const key = readKey(line);
    if (key === undefined || map[key] !== undefined) return undefined;
    const start = index;
    while (index < lines.length && NESTED.test(lines[index] as string)) index += 1;
    const rest = trimSpaces(line.slice(key.length + 2));
    let value: YamlValue | undefined;
    if (isBlank(rest)) value = readBlock(lines.slice(start, index), depth + 1);
    else if (index === start) value = readInline(rest);
    if (value === undefined) return undefined;
    map[key] = value;
  }
  return map;
}

function readBlock(lines: string[], depth: number): YamlValue | undefined {
  if (lines[0] === undefined) return "";
  const indent = " ".repeat(lines[0].search(/[^ ]/));
  if (depth > MAX_DEPTH || !lines.every((line) => line.startsWith(indent))) return undefined;
  const inner = lines.map((line) => line.slice(indent.length));
  if (!inner[0]?.startsWith("- ")) return readBlockMap(inner, depth);
  const items = inner.map((line) => (line.startsWith("- ") ? readInline(line.slice(2)) : undefined));
  return items.every((item) => item !== undefined) ? items : undefined;
}

function readInline(text: string): YamlValue | undefined {
  if (PLAIN.test(text)) return text;
  if (INDICATOR.test(text)) {
    const parsed = readFlow(text, 0);
    return parsed && LINE_TAIL.test(parsed[1]) ? parsed[0] : undefined;
  }
  const comment = text.indexOf(" #");
  const plain = trimSpaces(comment === -1 ? text : text.slice(0, comment));
  return plain === "" || plain.includes(": ") || plain.endsWith(":") ? undefined : plain;
}

function readFlow(text: string, depth: number): Parsed {
  if (text[0] === "[" || text[0] === "{") return depth < MAX_DEPTH ? readCollection(text, depth + 1) : undefined;
  const quoted = QUOTED.exec(text)?.[0];
  if (quoted !== undefined) {
    const value = text[0] === '"' ? (JSON.parse(quoted) as string) : quoted.slice(1, -1).replaceAll("''", "'");
    return [value, text.slice(quoted.length)];
  }
  const plain = INDICATOR.test(text) ? undefined : /^[^,[\]{}:#]+/.exec(text)?.[0];
  return plain === undefined ? undefined : [trimSpaces(plain), text.slice(plain.length)];
}

function readCollection(text: string, depth: number): Parsed {
  const collection: YamlValue[] | YamlMap = text[0] === "[" ? [] : {};
  const closer = Array.isArray(collection) ? "]" : "}";
  let rest = trimSpaces(text.slice(1));
  while (rest[0] !== closer) {
    const key = Array.isArray(collection) ? undefined : readKey(rest);
    const parsed = readFlow(key === undefined ? rest : trimSpaces(rest.slice(key.length + 2)), depth);
    if (parsed === undefined) return undefined;
    if (Array.isArray(collection)) collection.push(parsed[0]);
    else if (key === undefined || key in collection) return undefined;
    else collection[key] = parsed[0];
    rest = trimSpaces(parsed[1]);
    if (rest[0] === ",") rest = trimSpaces(rest.slice(1));
    else if (rest[0] !== closer) return undefined;
  }
  return [collection, rest.slice(1)];
}

// `trim` would also take no-break and ideographic spaces, which YAML keeps.
function trimSpaces(text: string): string {
  let start = 0;
  let end = text.length;
  while (start < end && text.charCodeAt(start) === SPACE) start += 1;
  while (end > start && text.charCodeAt(end - 1) === SPACE) end -= 1;
  return text.slice(start, end);
}

export function isYamlMap(value: unknown): value is YamlMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}
