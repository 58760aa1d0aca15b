import { listNodes, parseMarkdown, sourceOf } from "../../../text/markdown/parse.js";
import { outlineBraces } from "./braces.js";
import { logicalLines, outlinePython, outlineRuby, outlineYaml, yamlLines } from "./indented.js";
import { type Definition, type Line, maskText, NOT_CODE } from "./scan.js";

export interface Language {
  outline(text: string): Definition[];
  /** Where indentation has meaning: the lines whose indentation does. */
  nestedLines?(text: string): Line[];
  /** Names with the same key are the same. */
  nameKey?(name: string): string;
}

function withBraces(notCode: RegExp, needsKeyword = false): Language {
  return { outline: (text) => outlineBraces(maskText(text, notCode), needsKeyword) };
}

const BY_EXTENSIONS: Record<string, Language> = {
  "js jsx mjs cjs ts tsx mts cts vue svelte astro": withBraces(NOT_CODE.script),
  go: withBraces(NOT_CODE.go, true),
  rs: withBraces(NOT_CODE.rust, true),
  "kt kts swift scala": withBraces(NOT_CODE.c, true),
  php: withBraces(NOT_CODE.php, true),
  "sh bash zsh": withBraces(NOT_CODE.shell),
  "py pyi bzl": {
    outline: (text) => outlinePython(maskText(text, NOT_CODE.python)),
    nestedLines: (text) => logicalLines(maskText(text, NOT_CODE.python)),
  },
  "rb rake": { outline: (text) => outlineRuby(maskText(text, NOT_CODE.ruby)) },
  sql: { outline: (text) => outlineSql(maskText(text, NOT_CODE.sql)), nameKey: (name) => name.toLowerCase() },
  "yaml yml": { outline: outlineYaml, nestedLines: yamlLines },
  "md mdx mdc markdown": { outline: outlineMarkdown, nameKey: headingKey },
};
const C_FAMILY = withBraces(NOT_CODE.c);

export function languageOf(path: string): Language {
  const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
  return Object.entries(BY_EXTENSIONS).find(([list]) => list.split(" ").includes(extension))?.[1] ?? C_FAMILY;
}

const PARSE_LIMIT_MS = 3000;

/** Each heading's section, down to the next heading of its level or above. */
function outlineMarkdown(text: string): Definition[] {
  const tree = parseMarkdown(text, PARSE_LIMIT_MS, "file");
  const headings = (tree ? listNodes(tree) : []).filter((node) => node.type === "heading");
  return headings.map((heading, at) => {
    const next = headings.find(({ depth }, later) => later > at && depth <= heading.depth);
    return {
      name: heading.children.map((child) => sourceOf(text, child)).join(""),
      start: heading.position?.start.offset ?? 0,
      end: text.slice(0, next?.position?.start.offset).trimEnd().length,
    };
  });
}

/** A heading as typed and its anchor on a forge come to the same. */
function headingKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name;
}

const KIND = "table|view|function|procedure|index|trigger|type|sequence|schema|policy|domain";
const NAME = /(?:[\p{L}\p{N}_$."`[\]])+/u.source;
const CREATE = new RegExp(
  String.raw`\bcreate\s+(?:\w+\s+){0,4}?(?:${KIND})\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(${NAME})`,
  "giu",
);
const BLOCK_WORD = /;|^go$|\bend\s+(?:if|loop|while|repeat)\b|\b(?:begin|case|end(?:\s+case)?|create)\b/gim;

/** The `CREATE` statements of masked SQL. */
function outlineSql(code: string): Definition[] {
  return [...code.matchAll(CREATE)].map(({ 0: head, 1: qualified = "", index }) => {
    const [name = "", receiver] = qualified
      .replace(/["`[\]]/g, "")
      .split(".")
      .reverse();
    return { name, receiver, start: index, end: createEnd(code, index + head.length) };
  });
}

// A routine's body has semicolons of its own.
function createEnd(code: string, offset: number): number {
  let depth = 0;
  BLOCK_WORD.lastIndex = offset;
  for (let match = BLOCK_WORD.exec(code); match; match = BLOCK_WORD.exec(code)) {
    const word = match[0].toLowerCase();
    if (word === "begin" || word === "case") depth += 1;
    else if (/^end(?:\s+case)?$/.test(word)) depth -= 1;
    else if (depth <= 0 && word === ";") return match.index + 1;
    else if (depth <= 0 && (word === "go" || word === "create")) return code.slice(0, match.index).trimEnd().length;
  }
  return code.trimEnd().length;
}
