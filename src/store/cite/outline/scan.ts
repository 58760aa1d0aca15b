/** A named part of a file, by offsets into its text. */
export interface Definition {
  name: string;
  start: number;
  /** Just after its last character. */
  end: number;
  /** The type that it names as its own while standing outside it, as a Go method does. */
  receiver?: string;
  /** A field, a local or a bare declaration: meant only when nothing else has the name. */
  isMinor?: boolean;
}

export interface Line {
  text: string;
  start: number;
  indent: number;
}

/** The lines that hold anything. */
export function filledLines(code: string): Line[] {
  return [...code.matchAll(/[^\n]+/g)].flatMap(({ 0: line, index }) => {
    const text = line.trim();
    const margin = line.length - line.trimStart().length;
    return text === ""
      ? []
      : [{ text, start: index + margin, indent: line.slice(0, margin).replaceAll("\t", "        ").length }];
  });
}

export function lineStart(code: string, offset: number): number {
  return offset === 0 ? 0 : code.lastIndexOf("\n", offset - 1) + 1;
}

/** One expression of several alternatives. */
function joinPatterns(parts: readonly RegExp[], flags: string): RegExp {
  return new RegExp(parts.map(({ source }) => source).join("|"), flags);
}

const SLASH_COMMENT = /\/\/.*|\/\*[\s\S]*?(?:\*\/|(?![\s\S]))/;
const HASH_COMMENT = /#.*/;
const DOUBLE = /"(?:[^"\\\n]|\\[\s\S])*"/;
const SINGLE = /'(?:[^'\\\n]|\\[\s\S])*'/;
const LONG_DOUBLE = /"(?:[^"\\]|\\[\s\S])*"/;
const TRIPLE = /"""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''/;
// An apostrophe straight after a word is prose in JSX, or a digit separator.
const SINGLE_AFTER_GAP = new RegExp(`(?<!\\w)${SINGLE.source}`);
// One character only, since Rust's lifetimes open a quote and never close it.
const CHARACTER = /'(?:[^'\\\n]|\\.[^'\n]{0,8})'/;
const RUST_RAW = /\bb?r(?<hashes>#*)"[\s\S]*?"\k<hashes>/;
const CPP_RAW = /R"(?<tag>\w{0,16})\([\s\S]*?\)\k<tag>"/;
const VERBATIM = /@\$?"(?:[^"]|"")*"/;
const BEFORE_OPERAND = /(?<=(?:[=(,:[!&|?;{~]|=>|\breturn|^)[ \t]{0,40})/;
const REGEX_BODY = /(?:[^\\/[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}\]){1,500}/;
const REGEX = new RegExp(`(?=/)${BEFORE_OPERAND.source}/${REGEX_BODY.source}/`);
const HEREDOC = /<<[<~-]?['"]?(?<word>[A-Z_]{2,40})\b[\s\S]*?\n[ \t]*\k<word>\b/;
const DOLLAR_QUOTED = /\$(?<label>\w*)\$[\s\S]*?\$\k<label>\$/;

/** What is not code, by family of languages. */
export const NOT_CODE = {
  script: joinPatterns([SLASH_COMMENT, DOUBLE, SINGLE_AFTER_GAP, REGEX, /`/], "gm"),
  c: joinPatterns([SLASH_COMMENT, TRIPLE, CPP_RAW, VERBATIM, DOUBLE, CHARACTER, SINGLE_AFTER_GAP], "gm"),
  go: joinPatterns([SLASH_COMMENT, DOUBLE, CHARACTER, /`[^`]*`/], "gm"),
  rust: joinPatterns([SLASH_COMMENT, RUST_RAW, LONG_DOUBLE, CHARACTER], "gm"),
  php: joinPatterns([SLASH_COMMENT, /#(?!\[).*/, HEREDOC, DOUBLE, SINGLE], "gm"),
  shell: joinPatterns([/(?<!\S)#.*/, HEREDOC, LONG_DOUBLE, /'[^']*'/], "gm"),
  python: joinPatterns([HASH_COMMENT, TRIPLE, DOUBLE, SINGLE], "gm"),
  ruby: joinPatterns([HASH_COMMENT, /^=begin[\s\S]*?^=end/, HEREDOC, DOUBLE, SINGLE, REGEX], "gm"),
  sql: joinPatterns([/--.*/, /\/\*[\s\S]*?\*\//, DOLLAR_QUOTED, /'[^']*'/], "gm"),
};

const COMMENT_START = /^(?:\/[/*]|#|--|=begin)/;

/** The text with comments as spaces and strings as a run of quotes, so that a string is one line. Offsets are kept. */
export function maskText(text: string, notCode: RegExp): string {
  const parts: string[] = [];
  let done = 0;
  notCode.lastIndex = 0;
  for (let match = notCode.exec(text); match; match = notCode.exec(text)) {
    const end = match[0] === "`" ? templateEnd(text, match.index) : notCode.lastIndex;
    const mask = COMMENT_START.test(match[0]) ? match[0].replace(/[^\n]/g, " ") : '"'.repeat(end - match.index);
    parts.push(text.slice(done, match.index), mask);
    done = end;
    notCode.lastIndex = end;
  }
  return parts.join("") + text.slice(done);
}

const IN_TEMPLATE = /\\[\s\S]|`|\$\{/g;
const IN_PLACEHOLDER = joinPatterns([SLASH_COMMENT, DOUBLE, SINGLE_AFTER_GAP, REGEX, /[`{}]/], "gm");

// Templates nest, which no regular expression can follow.
function templateEnd(text: string, start: number): number {
  const open = ["`"];
  let offset = start + 1;
  while (open.length > 0) {
    const isInTemplate = open.at(-1) === "`";
    const pattern = isInTemplate ? IN_TEMPLATE : IN_PLACEHOLDER;
    pattern.lastIndex = offset;
    const token = pattern.exec(text)?.[0];
    if (token === undefined) return text.length;
    offset = pattern.lastIndex;
    if (token === "}" || (token === "`" && isInTemplate)) open.pop();
    else if (token === "`" || token === "{" || token === "${") open.push(token);
  }
  return offset;
}

export interface Brackets {
  /** From each bracket to its other half. */
  partners: Map<number, number>;
  /** For each offset, the innermost open bracket, or -1. */
  parents: Int32Array;
}

/** Pairs the brackets of masked code. One that is left open inside a block ends with that block. */
export function pairBrackets(code: string): Brackets {
  const partners = new Map<number, number>();
  const parents = new Int32Array(code.length + 1).fill(-1);
  const open: number[] = [];
  for (let offset = 0; offset < code.length; offset += 1) {
    const character = code.charAt(offset);
    parents[offset] = open.at(-1) ?? -1;
    if ("([{".includes(character)) open.push(offset);
    if (!")]}".includes(character)) continue;
    if (character === "}") while (open.length > 0 && code[open.at(-1) as number] !== "{") open.pop();
    else if (code[open.at(-1) ?? -1] === "{") continue;
    const opener = open.pop();
    if (opener !== undefined) partners.set(opener, offset).set(offset, opener);
  }
  return { partners, parents };
}
