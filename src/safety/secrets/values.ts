import { matchAt } from "./span.js";

// These tests tell a value from what stands in for one: a placeholder, a type, a variable or a path.

const MAX_PLACEHOLDER_LENGTH = 256;

const STAND_INS = [
  /^(?:<[^<>]*>?|\[[A-Za-z :_-]*\]?|\{[\w .]*\}?|[^\p{L}\p{N}]*)$/u,
  /^(?:\$[{(]|\{\{|#\{|<%|%\(|\$env:|op:\/\/|vault:|arn:aws:)/i,
  /^(?:\$[A-Z_][A-Z\d_]*|\$[A-Za-z_]+|\$\d|%\w+%|%s)$/,
  /^(?:[\w-]{0,12}(?:\.{3}|…|\*{3,})|(?:\w{1,8}[_-]){0,2}x{3,}|(?:your|insert|replace|enter)[ _-][a-z _-]+)$/i,
  /^(?:你的|您的|あなたの)/,
  /^(?:true|false|null|nil|none|undefined|yes|no|on|off|required|optional|redacted|todo|tbd|include|omit|same-origin)$/i,
  /^(?:string|str|secretstr|number|int|integer|bool|boolean|bytes|text|any|unknown|object)(?:\[\]?|\?)?$/i,
  /^(?:process\.env|import\.meta\.env|os\.environ|os\.getenv|ENV\[|env\.|secrets\.)/,
  /^(?:~|\.{1,2})\/|^(?:\/[a-z._][a-z\d._-]*){2,}\/?$|^[A-Z]:\\/,
];

const CODE = [
  /^[a-z_]{4,}(?:\d\d)?(?:\.[a-z][a-z\d_]{3,}\(|\[[a-z\d:-]{1,12}(?:$|\][.[]))|^\{["']\w+$/,
  /^[A-Za-z_]+(?:\.[A-Za-z_]{2,})+[([<]|^[a-z_]{4,}(?:\(\d{0,3}|(?:32|64)\(\d*)(?:$|\))|^%[a-z]["']?,?$/,
  /^(?:await|new|async|function|lambda|typeof)$/,
  /^[A-Za-z_]{2,}(?:(?:\??\.|::|->)[A-Za-z_]+)*[([<](?:$|["'a-zA-Z_.]+(?:$|[)\]>,]))/,
  /^[a-z_][A-Za-z_]*(?:(?:\??\.|::|->)[A-Za-z_]+)+!?$/,
  /^[A-Za-z_]+(?:Token|Key|Secret|Password|_(?:TOKEN|KEY|SECRET|PASSWORD))$/,
  /^(?:token|api_?key|password|passwd|Token)$/,
];

const EXAMPLE = /example|placeholder|change[_-]?(?:me|it)|dummy|redacted|your[_-]|x{6}|\*{3}|\.{3}/i;

export function isPlaceholder(value: string): boolean {
  return value.length <= MAX_PLACEHOLDER_LENGTH && STAND_INS.some((pattern) => pattern.test(value));
}

/** Whether an unquoted value is an expression that yields the secret, such as `config.apiKey` or `readToken()`. */
export function isCode(value: string): boolean {
  return value.length <= MAX_PLACEHOLDER_LENGTH && CODE.some((pattern) => pattern.test(value));
}

export function isExample(value: string): boolean {
  return EXAMPLE.test(value);
}

/** Words joined as in `cacheEntry` or `env_value`. */
export function isIdentifier(value: string): boolean {
  return value.length <= MAX_PLACEHOLDER_LENGTH && /^[A-Z]?[a-z]{2,}(?:[A-Z_][a-z]{2,})+$/.test(value);
}

export function isPlainWord(value: string): boolean {
  return /^\p{Lu}?[\p{Ll}\p{Lo}'/-]{1,19}$/u.test(value);
}

/** Whether a value could not be a word or a name: letters mixed with digits or symbols, or one very long run. */
export function looksLikeCredential(value: string, minLength = 8): boolean {
  if (value.length < minLength || isExample(value) || /\s|:\/\//.test(value)) return false;
  if (isRandomLetters(value)) return true;
  return (/[A-Za-z]/.test(value) && /[\d!@#$%^&*+]/.test(value)) || /[a-z\d]{16}|[A-Z\d]{16}|[A-Za-z]{28}/.test(value);
}

/** Names change case less often, and have more vowels. */
function isRandomLetters(value: string): boolean {
  if (!/^[A-Za-z]{10,64}$/.test(value)) return false;
  const share = (pattern: RegExp): number => (value.match(pattern)?.length ?? 0) / value.length;
  return share(/[a-z][A-Z]/g) >= 0.2 && share(/[aeiou]/gi) < 0.25;
}

/** Stricter: one unbroken part of it does. `k8s-db-login` and `sha256-hmac` do not. */
export function looksGenerated(value: string): boolean {
  return (
    !isExample(value) && !/\s|:\/\//.test(value) && value.split(/[_.:/-]/).some((part) => looksLikeCredential(part))
  );
}

/** Technical words with a digit in them: `argon2id`, `SHA-256`, `base64-encoded`, `12-character`. */
export function isTerm(value: string): boolean {
  return /^(?:(?:argon|sha|md|pbkdf|aes|rsa|base|utf|[hre]s|ed|oauth|v)-?\d+(?:id)?|\d+\+?(?=-))(?:-[a-z\d]+)*$/i.test(
    value,
  );
}

export interface Value {
  text: string;
  start: number;
  end: number;
  quoted: boolean;
}

const QUOTED = [
  /("""|''')([\s\S]*?)(?:\1|$)/y,
  // JSON inside a JSON string, where the value's own escapes are escaped again.
  /(\\")((?:\\\\\\?[^\r\n]|(?!\\")[^\r\n])*)/y,
  /((?:[bru@LN]|u8)?")((?:[^"\\\r\n]|\\.)*)/y,
  /([bruNE]?')((?:[^'\\\r\n]|\\.|'')*)/y,
  /(`)([^`\r\n]*)/y,
  /([“‘「『])([^”’」』\r\n]*)/y,
];
// Chinese and Japanese put no space between a value and the words after it.
const BARE_END = /[\s`\u2018-\u201f\u2e80-\ud7ff\uff00-\uffef]|,\\?["']|,[A-Za-z]{5,40}=|\]\]>|[&;<]/g;
const BARE_CJK = /[^\s\u3000-\u303f\uff00-\uff20,.]{1,64}/y;
const CLOSING_PUNCTUATION = `.,;:)]}"'\\`;

/** The quoted or bare value that starts at `start`, without its quotes. An unclosed quote ends with its line. */
export function readValue(text: string, start: number, terminator?: string): Value {
  for (const pattern of QUOTED) {
    const [, quote, body] = matchAt(pattern, text, start) ?? [];
    if (quote !== undefined && body !== undefined) return toValue(body, start + quote.length, true);
  }
  const bare = text.slice(start, findBareEnd(text, start, terminator)) || (matchAt(BARE_CJK, text, start)?.[0] ?? "");
  // An ellipsis marks a shortened example, so it stays with the value.
  if (bare.endsWith("...")) return toValue(bare, start, false);
  let length = bare.length;
  while (length > 0 && CLOSING_PUNCTUATION.includes(bare.charAt(length - 1))) length--;
  return toValue(bare.slice(0, length), start, false);
}

function findBareEnd(text: string, start: number, terminator: string | undefined): number {
  BARE_END.lastIndex = start;
  for (let end = BARE_END.exec(text); end; end = BARE_END.exec(text)) {
    if (end[0] === terminator || !"&;<".includes(end[0])) return end.index;
  }
  return text.length;
}

export function toValue(text: string, start: number, quoted: boolean): Value {
  return { text, start, end: start + text.length, quoted };
}
