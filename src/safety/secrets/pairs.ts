import { isCertain, isSuspect } from "./assignments.js";
import { classifyName, findSecretNames, type SecretName } from "./names.js";
import { matchAt, matchEach, type Suspect } from "./span.js";
import { isPlainWord, isTerm, looksGenerated, looksLikeCredential, readValue, type Value } from "./values.js";

const QUOTE = /\\?["'`]/.source;
const GAP = /(?:\s|\\[nrt]|(?<=\n)[+-]){0,80}/.source;
const STRING_AHEAD = `${GAP}(?=${QUOTE}(?!\\w{1,20}${QUOTE}:))`;
/** What stands between a name and a value that is not assigned to it. */
const LINKS = [
  // define("NAME", "value"), get("NAME", default="value"), ["--name", "value"]
  `${QUOTE} ?,(?: \\w{1,20}=\\w{1,20},){0,3}(?:${GAP}\\w{1,20} ?[=:])?${STRING_AHEAD}`,
  // name = get("OTHER", "value"), name = ("value")
  `(?: ?:?=|:) ?(?:[\\w.]{1,40}\\(${QUOTE}[\\w.-]{1,60}${QUOTE},|\\()${STRING_AHEAD}`,
  // env.NAME || "value", get("NAME") or "value", fetch("NAME") { "value" }
  `(?:${QUOTE}[)\\]])?${GAP}(?:(?:\\|\\||\\?\\?)=?|\\?:|or|\\| ?default[( ]|\\.\\w{0,9}[oO]r\\w{0,9}\\(|(?<=\\) )\\{)${STRING_AHEAD}`,
  // setName("value")
  `\\(${STRING_AHEAD}`,
  // <entry key="NAME">value, <key>NAME</key><string>value
  `(?:${QUOTE}[^<>\\n]{0,80}|</\\w{1,20})?>${GAP}(?:<(?:string|value)>|<!\\[CDATA\\[)?(?=[^<>\\s]{1,200}(?:${GAP}</|>))`,
  // secret set NAME --body value
  " (?:--body|-b)[ =]",
  // A row of a table, or of a file of settings with no sign between its columns.
  `(?:${QUOTE}|\\*\\*)?(?:[ \\t]{0,40}[|│])?[ \\t]{1,40}(?![=:|]|\\w{1,40}=["'])(?=\\S{1,200}[ \\t]{0,40}(?:[|│;\\r\\n]|$))`,
];
const LINK = new RegExp(LINKS.join("|"), "y");

// In a record, one field holds the name and another the value: YAML, JSON, XML, Terraform, a command's flags.
const NAME_FIELD = `(?:name|key|variable|secret-id)(?:${QUOTE})?`;
const AFTER_NAME_FIELD = new RegExp(`(?<=${NAME_FIELD}[ \\t]{0,20}[:=> ][ \\t]{0,20}(?:${QUOTE})?[\\w/:]{0,60})`, "yi");
const OPENS_RECORD = new RegExp(`(?:${QUOTE})?(?: ?[:=] ?\\{|:[ \\t]{0,8}\\r?\\n)`, "y");
const RECORD_EDGE = new RegExp(`(?<!\\$\\{\\w{1,40})\\}|/>|\\n[+-]?[ \\t]{1,40}- |\`\`\`|${NAME_FIELD}[:=>]`, "i");
const VALUE_FIELD = new RegExp(
  `(?:value|default)(?:${QUOTE})?[ \\t]{0,20}[:=>][ \\t]{0,20}(?:[|>]-?(?=\\s)${GAP})?|--(?:value|secret-string) `,
  "gi",
);
const OPENING_VALUE_FIELD = new RegExp(
  `(?:\\{|<\\w{1,40}|- )${GAP}(?:${QUOTE})?value(?:${QUOTE})?[:=] ?(?=\\S{1,200}${GAP}(?:${QUOTE})?${NAME_FIELD}[:=] ?(?:${QUOTE})?$)`,
  "i",
);
// A description or an inner block may hold anything, and does not end the record.
const ASIDE = /description"?\s{0,20}[:=] ?"[^"\n]*"|(?<=\w )\{[^{}]*\}/gi;
const MAX_RECORD_LENGTH = 400;

/** Values that follow a secret-like name with no assignment between them: as an argument, a fallback or a field. */
export function* findPairedSecrets(text: string): Generator<Suspect> {
  let covered = 0;
  for (const name of findSecretNames(text)) {
    if (name.kind === "hint" || name.start < covered) continue;
    const isLabel = matchAt(AFTER_NAME_FIELD, text, name.start) !== null;
    const fields = isLabel || matchAt(OPENS_RECORD, text, name.end) ? findValueFields(text, name) : [];
    const link = matchAt(LINK, text, name.end)?.[0];
    for (const start of link === undefined ? fields : [name.end + link.length, ...fields]) {
      const value = readValue(text, start, /[>[]/.test(text.charAt(start - 1)) ? "<" : undefined);
      const assignment = { ...name, operator: ":", value };
      const isSecret = isSuspect(assignment) && ((isLabel && fields.includes(start)) || fitsName(name, value));
      // Reading a long value again for each name in it would take quadratic time.
      if (isSecret || value.text.length > MAX_RECORD_LENGTH) covered = value.end;
      if (isSecret) yield { kind: name.kind, start: value.start, end: value.end, certain: isCertain(assignment) };
    }
  }
}

/** Where the values of a name's record start. A diff shows two, the old and the new. */
function findValueFields(text: string, { start, end }: SecretName): number[] {
  const rest = text.slice(end, end + MAX_RECORD_LENGTH).replace(ASIDE, (aside) => " ".repeat(aside.length));
  const [after = ""] = rest.split(RECORD_EDGE, 1);
  const starts = [...matchEach(VALUE_FIELD, after)].map((field) => end + field.index + field[0].length);
  const from = Math.max(0, start - MAX_RECORD_LENGTH);
  const before = OPENING_VALUE_FIELD.exec(text.slice(from, start));
  return before ? [from + before.index + before[0].length] : starts;
}

/** Code puts other names, labels and messages beside a name, so the value must not look like one of those. */
function fitsName({ name, kind }: SecretName, { text, quoted }: Value): boolean {
  if (isTerm(text) || /^[A-Z]+_[A-Z_]+\d?$/.test(text)) return false;
  if (/^[A-Za-z_.-]+\d?$/.test(text) && classifyName(text)) return false;
  if (!quoted && /^[(<[{]|[([]["'\w.]*$/.test(text)) return false;
  if (kind === "secret" && /[a-z]/.test(name)) return looksGenerated(text) && /\d/.test(text);
  const isDefault = quoted && /^[A-Z]+_[A-Z_]+$/.test(name) && isPlainWord(text);
  return isDefault || looksLikeCredential(text, 6);
}
