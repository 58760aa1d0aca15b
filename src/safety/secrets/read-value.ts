import { matchAt } from "./match.js";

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
