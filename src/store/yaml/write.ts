export type FieldValue = string | number | boolean | readonly FieldValue[] | Fields;
export interface Fields {
  readonly [name: string]: FieldValue | undefined;
}

const DAY_FIELDS = new Set(["last_reviewed", "created", "expires", "retired", "since", "until"]);
const YAML_1_1_WORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
const NEEDS_QUOTES = /^\P{L}|[\p{C}\u2028\u2029]|: | #|[\s:]$/u;
const NEEDS_QUOTES_IN_FLOW = /[,[\]{}:?#]/;
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

/** One line per field, quoted so that YAML 1.1 and 1.2 parsers read back the very text that was given. */
export function writeFields(fields: Fields): string {
  return definedEntries(fields)
    .map(([name, value]) => `${writeText(name, true)}: ${writeValue(name, value)}\n`)
    .join("");
}

export function writeValue(name: string, value: FieldValue, inFlow = false): string {
  if (typeof value === "string") {
    return DAY_FIELDS.has(name) && /^\d{4}-\d\d-\d\d$/.test(value) ? value : writeText(value, inFlow);
  }
  if (typeof value !== "object") return String(value);
  if (Array.isArray(value)) return `[${value.map((item) => writeValue("", item, true)).join(", ")}]`;
  const pairs = definedEntries(value as Fields).map(
    ([key, item]) => `${writeText(key, true)}: ${writeValue(key, item, true)}`,
  );
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

function writeText(text: string, inFlow: boolean): string {
  const isPlain =
    text !== "" &&
    !NEEDS_QUOTES.test(text) &&
    !YAML_1_1_WORD.test(text) &&
    !(inFlow && NEEDS_QUOTES_IN_FLOW.test(text));
  if (isPlain) return text;
  return JSON.stringify(text).replace(UNPRINTABLE, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

function definedEntries(fields: Fields): Array<[string, FieldValue]> {
  return Object.entries(fields).filter((entry): entry is [string, FieldValue] => entry[1] !== undefined);
}
