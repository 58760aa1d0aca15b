import { type Brackets, type Definition, lineStart, pairBrackets } from "./scan.js";

// A definition names itself early, and the cut keeps minified code from slowing the patterns.
const HEAD_LENGTH = 240;

const NAME = String.raw`(?<name>[#~]?[\p{L}_$][\p{L}\p{N}_$]*)`;
const GENERICS = String.raw`(?:<[^(){};]*>|\[[^\]]*\])`;
const ANNOTATIONS = String.raw`(?:@[\w.]+(?:\([^()]*\))?\s+)*`;
const MODIFIERS = String.raw`${ANNOTATIONS}(?:(?:[a-z]+(?:\([\w ]+\))?|"+) +){0,6}`;
const KINDS = "class|interface|enum|struct|union|trait|type|typealias|namespace|module|mod|object|record|protocol";
const MORE_KINDS = "extension|actor|message|service|rpc|function|func|fun|fn|def|macro_rules!";
const TYPE_WORDS = String.raw`${ANNOTATIONS}(?<type>[\w<>[\],.?:*& \t]*?[ \t*&])??`;

const startingWith = (source: string): RegExp => new RegExp(`^${source}`, "u");
const GO_METHOD = startingWith(String.raw`func *\((?:\w+ +)?\*?(?<receiver>\w+)${GENERICS}?\) *${NAME}`);
const RUST_IMPL = startingWith(String.raw`(?:unsafe )?impl${GENERICS}? +(?:[^{]* for +)?(?:\w+::)*${NAME}`);
const BY_KEYWORD = startingWith(
  String.raw`(?:${MODIFIERS}(?:${KINDS}|${MORE_KINDS})[ *]+(?:${GENERICS} *)?|# *define +)(?:(?<receiver>\w+)\.)?${NAME}`,
);
const VARIABLE = startingWith(`${MODIFIERS}(?:const|let|var|val|static)(?: mut)? +${NAME}(?= *(?:[=:;]|$))`);
const GO_VARIABLE = startingWith(`(?:const|var) +${NAME}`);
const CALLABLE = startingWith(String.raw`${TYPE_WORDS}(?:(?<receiver>\w+)::)?${NAME}\?? *${GENERICS}? *\(`);
const FIELD = startingWith(
  String.raw`${TYPE_WORDS}(?:(?:module\.)?exports\.|(?<receiver>\w+)\.prototype\.)?${NAME}(?:[?!]|\[\w*\])? *(?:=(?![=>])|:(?![:=])|;|\{ *get\b)`,
);
const MEMBER = startingWith(NAME);

const NOT_A_DEFINITION =
  /^(?:import|use|using|package|return|await|new|throw|yield|else|if|for|foreach|while|switch|catch|case|do|goto|delete|typeof)\b(?!\s*:)/;
const LABEL = /^(?:public|private|protected|default)(?: \w+)? *: *$/;
const IMPORTED = /^[^=]*= *(?:await +)?(?:require|import)\(/;
const IMPORT_LIST = /\b(?:import(?: +\w+,)?|export|const|let|var)(?: +type)? *$|::$/;
const MEMBER_LIST = /(?:\benum\b[^;{}()]*\{|\b(?:const|var|type) *\(|\bstruct *\{)$/;
const BODY_FOLLOWS = /^(?:\s*(?:const|noexcept|override|final|async)\b)*\s*(?:\{|=>|->|:|throws\b|where\b)/;
const C_TYPE_IN_USE = /\b(?:struct|enum|union) +\w+(?: *\*| +\w+ *[=;([])/;
const TYPEDEF_NAME = /(\w+)\s*;$/;

type Head = Pick<Definition, "name" | "receiver" | "isMinor"> & { endsAtComma?: boolean };

interface Code extends Brackets {
  text: string;
  /** The language defines every function with a keyword, so `name(…) {` is a call. */
  needsKeyword: boolean;
}

/** The definitions in masked code of a language with braces. */
export function outlineBraces(text: string, needsKeyword: boolean): Definition[] {
  const code = { text, needsKeyword, ...pairBrackets(text) };
  const definitions: Definition[] = [];
  // A line that continues a statement ends with it, which spares scanning a long one again from each line.
  const lastEnds = new Map<number | undefined, number>();
  for (const { 0: lead, index } of text.matchAll(/(?:^|[{;])[ \t]*(?=[^\s{};])/gm)) {
    const start = index + lead.length;
    const head = readHead(code, start);
    if (!head) continue;
    const { endsAtComma = false, ...named } = head;
    const lastEnd = lastEnds.get(code.parents[start]) ?? 0;
    const end = start < lastEnd ? lastEnd : statementEnd(text, code, start, endsAtComma);
    lastEnds.set(code.parents[start], end);
    const span = { start: annotatedStart(text, code, start), end };
    const alias = text.startsWith("typedef", start) && TYPEDEF_NAME.exec(text.slice(Math.max(start, end - 80), end));
    definitions.push({ ...named, ...span });
    if (alias && alias[1] !== named.name) definitions.push({ name: alias[1] as string, ...span });
  }
  return definitions;
}

function readHead(code: Code, start: number): Head | undefined {
  const { text, parents } = code;
  const [line = ""] = text.slice(start, start + HEAD_LENGTH).split("\n", 1);
  const parent = parents[start] ?? -1;
  const opening = text.slice(Math.max(0, parent - 80), parent + 1);
  const isListed = MEMBER_LIST.test(opening);
  if (!isListed && parent !== -1 && (text[parent] !== "{" || IMPORT_LIST.test(opening.slice(0, -1)))) return undefined;
  if (IMPORTED.test(line) || LABEL.test(line)) return undefined;
  // In a class, `delete(key) {` is a method.
  if (NOT_A_DEFINITION.test(line) && !/^(?:delete|use|return|throw)\(/.test(line)) return undefined;
  if (/^typedef\b[^;]*$/.test(line) && !BY_KEYWORD.test(line)) return { name: "typedef", isMinor: true };

  const declared = GO_METHOD.exec(line) ?? (C_TYPE_IN_USE.test(line) ? null : BY_KEYWORD.exec(line));
  if (declared) return named(declared, false);
  const block = RUST_IMPL.exec(line);
  if (block) return named(block, true);
  const variable = VARIABLE.exec(line) ?? (code.needsKeyword ? GO_VARIABLE.exec(line) : null);
  if (variable) return named(variable, parent !== -1);
  const callable = code.needsKeyword ? null : CALLABLE.exec(line);
  if (callable) return readCallable(code, start, callable);
  const field = FIELD.exec(line);
  const isBareWord = field?.[0].endsWith(";") && !field.groups?.type;
  const member = (isBareWord ? null : field) ?? (isListed ? MEMBER.exec(line) : null);
  return member ? { ...named(member, true), endsAtComma: true } : undefined;
}

/** What follows the parameters tells a definition from a declaration, and both from a call. */
function readCallable({ text, partners }: Code, start: number, match: RegExpExecArray): Head | undefined {
  const close = partners.get(start + match[0].length - 1);
  if (close === undefined) return undefined;
  if (BODY_FOLLOWS.test(text.slice(close + 1, close + HEAD_LENGTH))) {
    return { ...named(match, false), endsAtComma: !match.groups?.type && !match.groups?.receiver };
  }
  const isDeclared = /\w/.test(match.groups?.type ?? "") && !match[0].startsWith("export default ");
  return isDeclared && text[skipSpace(text, close + 1)] === ";" ? named(match, true) : undefined;
}

function named({ groups }: RegExpExecArray, isMinor: boolean): Head {
  return { name: groups?.name as string, receiver: groups?.receiver, isMinor };
}

const ENDS_UNFINISHED = /(?:[=|&?:.\\<]|=>|->|[^+]\+|\s[*/-]|\bwhere)$/;
const STARTS_WITH_OPERATOR = /^(?:[|&?:>]|\.(?!\.)|=)/;
const STARTS_AS_HEADER = /^(?:\{|->|[+]|(?:where|extends|implements|throws)\b)/;
const ANNOTATION = /^(?:@[\w.]+|#?\[|template\s*<)/;
const SPACE = /\s*/y;

/** Where the statement that starts at an offset of masked code ends. */
function statementEnd(code: string, { partners }: Brackets, start: number, endsAtComma: boolean): number {
  let end = start;
  let hasWhere = false;
  let angles = 0;
  for (let offset = start; offset < code.length; offset += 1) {
    const character = code.charAt(offset);
    if (character === ";" || (character === "," && endsAtComma && angles <= 0)) return offset + 1;
    if (")]}".includes(character)) break;
    if (character === "\n") {
      const next = skipSpace(code, offset);
      const [before, after] = [code.slice(Math.max(start, end - 6), end), code.slice(next, next + 12)];
      const isInHeader = !before.endsWith("}") && (hasWhere || before.endsWith(",") || STARTS_AS_HEADER.test(after));
      if (!isInHeader && !ENDS_UNFINISHED.test(before) && !STARTS_WITH_OPERATOR.test(after)) break;
      hasWhere ||= /^where\b/.test(after);
      offset = next - 1;
    } else if (character.trim() !== "") {
      if (character === "<" && /\w/.test(code.charAt(offset - 1))) angles += 1;
      if (character === ">" && code[offset - 1] !== "=" && angles > 0) angles -= 1;
      offset = partners.get(offset) ?? offset;
      end = offset + 1;
    }
  }
  return end;
}

/** Moves a definition's start up over its decorators and attributes, which are part of what it does. */
function annotatedStart(code: string, { partners }: Brackets, start: number): number {
  let first = start;
  for (;;) {
    let last = first - 1;
    while (last >= 0 && code.charAt(last).trim() === "") last -= 1;
    if (last < 0 || !/[\w)\]>]/.test(code.charAt(last)) || !code.slice(last, first).includes("\n")) return first;
    const above = skipSpace(code, lineStart(code, partners.get(last) ?? last));
    const head = code.slice(above, partners.get(last) ?? last + 1);
    // `@Input() name: string` is a member of its own.
    if (!ANNOTATION.test(code.slice(above, above + 12)) || /^@[\w.]+(?:\(.*\))? +\w/.test(head)) return first;
    first = above;
  }
}

function skipSpace(code: string, offset: number): number {
  SPACE.lastIndex = offset;
  return offset + (SPACE.exec(code)?.[0].length ?? 0);
}
