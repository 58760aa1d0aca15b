import { outlineBraces } from "./braces.js";
import type { Definition, Line } from "./definition.js";
import { logicalLines, outlinePython, outlineRuby, outlineYaml, yamlLines } from "./indented.js";
import { headingKey, outlineMarkdown } from "./markdown.js";
import { maskText, NOT_CODE } from "./mask.js";
import { outlineSql } from "./sql.js";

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
