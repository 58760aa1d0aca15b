import { classifyName, findSecretNames, type NameKind } from "./names.js";
import { matchAt, type Suspect } from "./span.js";
import {
  isCode,
  isExample,
  isIdentifier,
  isPlaceholder,
  isPlainWord,
  looksGenerated,
  looksLikeCredential,
  readValue,
  toValue,
  type Value,
} from "./values.js";

const NAME_CLOSER = /(?:\\?["']\]?|`|\*\*)?/;
const TYPE = /(?:(?:: ?| )(?:string|str|String|&str)(?= ?=)|\[\d{0,4}\])?/;
const OPERATOR = /[ \t]{0,40}(?<operator>:=|=>|\?=|=(?!=)|:(?!:)|[\uff1a\uff1d])(?:\*\*(?= ))?[ \t]{0,40}/;
// `--token VALUE`, `ENV API_KEY VALUE` and `config set auth_token VALUE` have only a space.
const SPACE = /(?<=(?:--|\s-|\b(?:ENV|setx?|setenv) )[\w.-]{2,100})[ \t]{1,8}(?![-=<>|&])/;
const XML_TAG_END = /(?<=<[\w.-]{2,100})>(?=[^<>\s]{1,500}<\/)/;
const ASSIGNMENT = new RegExp(
  `(?:${NAME_CLOSER.source}${TYPE.source}${OPERATOR.source}|(?=[ \\t>])(?:${SPACE.source}|${XML_TAG_END.source}))`,
  "y",
);
const YAML_BLOCK = /([|>][+-]?[ \t]*\r?\n([ \t]+))(\S.*(?:\r?\n\2.*)*)/y;
const ALONE_ON_NEXT_LINE = /\r?\n[+-]?[ \t]*(?=[^\s:=]+=*(?:\r?\n|$))/y;
const REST_OF_LINE = /(?:(?! #|, ).)*/y;
const SENTENCE_WORD = /\b(?:the|is|are|a|an|be|must|in|of|to|from|for|see|ask|not|your|password)\b/i;
const ENVIRONMENT_NAME = /^[A-Z][A-Z\d_]+$/;
const VERSION =
  /(?:[~^=v]|[<>]=?)? ?\d{1,4}\.(?:\d{1,4}|[x*])(?:\.(?:\d{1,4}|[x*]))?(?:-(?:alpha|beta|rc|next)[.\d]{0,5})?/.source;
const VERSION_RANGE = new RegExp(
  `^(?:${VERSION}(?: (?:\\|\\| |- )?${VERSION}){0,4}|[~^]\\d{1,4}|latest|workspace:[*^~]|catalog:)$`,
);
// What comes before the name shows what ends the value: a query string, a connection string or an XML element.
const TERMINATORS: Record<string, string> = { "?": "&", "&": "&", ";": ";", "<": "<" };
const QUOTES = new Set("\"'`");
const MAX_REREAD_LENGTH = 256;

interface Assignment {
  name: string;
  kind: NameKind;
  operator: string;
  value: Value;
}

/** Values given to a secret-like name: variables, JSON, YAML and XML fields, query parameters and command flags. */
export function* findAssignedSecrets(text: string): Generator<Suspect> {
  let covered = 0;
  for (const { name, kind, start: nameStart, end: nameEnd } of findSecretNames(text)) {
    const match = nameStart < covered ? null : matchAt(ASSIGNMENT, text, nameEnd);
    if (match === null) continue;
    const { operator = " " } = match.groups ?? {};
    const valueStart = nameEnd + match[0].length;
    const before = text.charAt(nameStart - 1);
    // In `API_KEY=` the second quote closes the first, and opens no value.
    if (QUOTES.has(before) && text.charAt(valueStart) === before && !match[0].includes(before)) continue;
    const read = readValue(text, valueStart, TERMINATORS[before]);
    const value = widenYamlValue(text, nameStart, read, kind === "password" && operator === ":");
    const assignment = { name, kind, operator, value };
    // A harmless value may hold another assignment, but reading a long one again for each would take quadratic time.
    if (!isSuspect(assignment) && value.text.length <= MAX_REREAD_LENGTH) continue;
    covered = value.end;
    const { start, end } = value;
    yield { kind: kind === "password" ? "password" : "secret", start, end, certain: isCertain(assignment) };
  }
}

/** A bare YAML value may be a block, stand on the next line, or hold several words. */
function widenYamlValue(text: string, nameStart: number, value: Value, mayHoldSpaces: boolean): Value {
  if (value.quoted) return value;
  const [, header, , block] = matchAt(YAML_BLOCK, text, value.start) ?? [];
  if (header !== undefined && block !== undefined) return toValue(block, value.start + header.length, true);
  const indent = matchAt(ALONE_ON_NEXT_LINE, text, value.start)?.[0];
  const below = indent && readValue(text, value.start + indent.length);
  if (below && looksLikeCredential(below.text)) return below;
  const startsLine = /(?:^|\n)[ \t-]*$/.test(text.slice(Math.max(0, nameStart - 40), nameStart));
  if (mayHoldSpaces && startsLine && !isPlaceholder(value.text) && !isCode(value.text)) {
    const line = matchAt(REST_OF_LINE, text, value.start)?.[0].trimEnd() ?? "";
    if (/\s/.test(line) && isPlainWord(value.text) && !SENTENCE_WORD.test(line))
      return toValue(line, value.start, false);
  }
  return value;
}

export function isSuspect({ name, kind, operator, value }: Assignment): boolean {
  const isShellValue = operator === "=" && ENVIRONMENT_NAME.test(name) && !/[([]/.test(value.text);
  if (isPlaceholder(value.text) || (!value.quoted && !isShellValue && isCode(value.text))) return false;
  if (kind === "hint") return value.text.length >= 12 && looksGenerated(value.text) && !isIdentifier(value.text);
  if (kind === "secret" && isDependency(name, value.text)) return false;
  if (kind === "secret" && !value.quoted && !ENVIRONMENT_NAME.test(name) && isVariable(value.text, operator))
    return false;
  if (kind === "secret" && /^\d{1,5}$/.test(value.text)) return false;
  if (value.quoted || operator === "=" || !isPlainWord(value.text)) return true;
  // One plain word after a colon or a space is usually a sentence going on.
  return !SENTENCE_WORD.test(value.text) && (kind === "password" || (!isPlainWord(name) && value.text.length >= 8));
}

/** A password may be words, but a key or token hardly is: `api_key=openai_key`, `token = nextItem`. */
function isVariable(value: string, operator: string): boolean {
  return operator === "=" && (isIdentifier(value) || (isPlainWord(value) && classifyName(value) !== undefined));
}

/** Packages have names such as `jsonwebtoken` and `next-auth-token`. */
function isDependency(name: string, value: string): boolean {
  return !ENVIRONMENT_NAME.test(name) && VERSION_RANGE.test(value);
}

export function isCertain({ name, kind, value }: Assignment): boolean {
  if (kind === "hint") return false;
  if (kind === "secret")
    return ENVIRONMENT_NAME.test(name) ? looksLikeCredential(value.text) : looksGenerated(value.text);
  const isPhrase = value.quoted && value.text.length >= 16 && !SENTENCE_WORD.test(value.text) && !isExample(value.text);
  return isPhrase || looksLikeCredential(value.text, 7);
}
