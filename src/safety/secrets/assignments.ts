import { defineCue } from "../cue.js";
import { matchAt } from "./match.js";
import { classifyName, type NameKind } from "./names.js";
import { readValue, toValue, type Value } from "./read-value.js";
import type { Suspect } from "./span.js";
import { isCode, isExample, isPlaceholder, isPlainWord, looksGenerated, looksLikeCredential } from "./values.js";

const NAME = /(?<![\w.-])(?<name>[\w.-]{2,100})/;
const NAME_CLOSER = /(?:\\?["']\]?|`|\*\*)?/;
const TYPE = /(?:: ?(?:string|str|String|&str)(?= ?=))?/;
const OPERATOR = /[ \t]{0,40}(?<operator>:=|=>|\?=|=(?!=)|:(?!:)|[\uff1a\uff1d])(?:\*\*(?= ))?[ \t]{0,40}/;
// `--token VALUE`, `ENV API_KEY VALUE` and `config set auth_token VALUE` have only a space.
const SPACE = /(?<=(?:--|\b(?:ENV|setx?|setenv) )[\w.-]{2,100})[ \t]{1,8}(?![-=<>|&])/;
const XML_TAG_END = /(?<=<[\w.-]{2,100})>(?=[^<>\s]{1,500}<\/)/;
const ASSIGNMENT = new RegExp(
  `${NAME.source}(?:${NAME_CLOSER.source}${TYPE.source}${OPERATOR.source}|(?=[ \\t>])(?:${SPACE.source}|${XML_TAG_END.source}))`,
  "y",
);
const MAY_NAME_A_SECRET = defineCue(
  "pass, pw, secret, token, key, credential, auth, pat, sig, salt, sessionid, bearer",
);
const PATH = /[Pp]ath|PATH/y;
const NAME_CHARACTER = /[\w.-]/;
const REST_OF_NAME = /[\w.-]*/y;
const YAML_BLOCK = /([|>][+-]?[ \t]*\r?\n([ \t]+))(\S.*(?:\r?\n\2.*)*)/y;
const ALONE_ON_NEXT_LINE = /(\r?\n[ \t]+)([^\s:]+)(?=\r?\n|$)/y;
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
  for (const match of matchAssignments(text)) {
    const { name = "", operator = " " } = match.groups ?? {};
    const kind = match.index >= covered ? classifyName(name) : undefined;
    if (kind === undefined) continue;
    const valueStart = match.index + match[0].length;
    const before = text.charAt(match.index - 1);
    // In `API_KEY=` the second quote closes the first, and opens no value.
    if (QUOTES.has(before) && text.charAt(valueStart) === before && !match[0].includes(before)) continue;
    const read = readValue(text, valueStart, TERMINATORS[before]);
    const value = widenYamlValue(text, match.index, read, kind === "password" && operator === ":");
    const assignment = { name, kind, operator, value };
    // A harmless value may hold another assignment, but reading a long one again for each would take quadratic time.
    if (!isSuspect(assignment) && value.text.length <= MAX_REREAD_LENGTH) continue;
    covered = value.end;
    const { start, end } = value;
    yield { kind: kind === "password" ? "password" : "secret", start, end, certain: isCertain(assignment) };
  }
}

/** Trying the whole pattern at every word is slow, so it is tried only on names that hold a telling part. */
function* matchAssignments(text: string): Generator<RegExpExecArray> {
  let end = 0;
  for (const offset of MAY_NAME_A_SECRET(text)) {
    // Headers and prose are full of "path", which is no personal access token.
    if (offset < end || matchAt(PATH, text, offset)) continue;
    let start = offset;
    while (NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    end = offset + (matchAt(REST_OF_NAME, text, offset)?.[0].length ?? 1);
    const match = matchAt(ASSIGNMENT, text, start);
    if (match) yield match;
  }
}

/** A bare YAML value may be a block, stand on the next line, or hold several words. */
function widenYamlValue(text: string, nameStart: number, value: Value, mayHoldSpaces: boolean): Value {
  if (value.quoted) return value;
  const [, header, , block] = matchAt(YAML_BLOCK, text, value.start) ?? [];
  if (header !== undefined && block !== undefined) return toValue(block, value.start + header.length, true);
  const [, indent, word] = matchAt(ALONE_ON_NEXT_LINE, text, value.start) ?? [];
  if (indent && word && looksLikeCredential(word)) return toValue(word, value.start + indent.length, false);
  const startsLine = /(?:^|\n)[ \t-]*$/.test(text.slice(Math.max(0, nameStart - 40), nameStart));
  if (mayHoldSpaces && startsLine && !isPlaceholder(value.text) && !isCode(value.text)) {
    const line = matchAt(REST_OF_LINE, text, value.start)?.[0].trimEnd() ?? "";
    if (/\s/.test(line) && isPlainWord(value.text) && !SENTENCE_WORD.test(line))
      return toValue(line, value.start, false);
  }
  return value;
}

function isSuspect({ name, kind, operator, value }: Assignment): boolean {
  const isShellValue = operator === "=" && ENVIRONMENT_NAME.test(name) && !/[([]/.test(value.text);
  if (isPlaceholder(value.text) || (!value.quoted && !isShellValue && isCode(value.text))) return false;
  if (kind === "hint") return value.text.length >= 12 && looksGenerated(value.text);
  if (kind === "secret" && isDependency(name, value.text)) return false;
  if (kind === "secret" && /^\d{1,5}$/.test(value.text)) return false;
  if (value.quoted || operator === "=" || !isPlainWord(value.text)) return true;
  // One plain word after a colon or a space is usually a sentence going on.
  return !SENTENCE_WORD.test(value.text) && (kind === "password" || (!isPlainWord(name) && value.text.length >= 8));
}

/** Packages have names such as `jsonwebtoken` and `next-auth-token`. */
function isDependency(name: string, value: string): boolean {
  return !ENVIRONMENT_NAME.test(name) && VERSION_RANGE.test(value);
}

function isCertain({ name, kind, value }: Assignment): boolean {
  if (kind === "hint") return false;
  if (kind === "secret")
    return ENVIRONMENT_NAME.test(name) ? looksLikeCredential(value.text) : looksGenerated(value.text);
  const isPhrase = value.quoted && value.text.length >= 16 && !SENTENCE_WORD.test(value.text) && !isExample(value.text);
  return isPhrase || looksLikeCredential(value.text, 7);
}
