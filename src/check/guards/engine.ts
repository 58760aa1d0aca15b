// A program of its own, which syntax.ts starts: only a process can be stopped while it runs native code.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { packagePath } from "../../text/package-files.js";
import type { Answer, Request } from "./syntax.js";

const { parse, registerDynamicLanguage }: typeof import("@ast-grep/napi") = createRequire(import.meta.url)(
  "@ast-grep/napi",
);
/** Earlier versions of ast-grep took any text as a util's name, and published rules use that. `name(A, B)` has parameters. */
function toUtilName(name: string): string {
  return /^[\w-]+\(\w+(?:, *\w+)*\)$/.test(name) ? name : name.replace(/[^\w-]/g, (sign) => `_${sign.charCodeAt(0)}_`);
}

function revive(key: string, value: unknown): unknown {
  // A header's values are all text, and this is the one key of a rule that must not be.
  if (key === "reverse" && typeof value === "string") return value === "true";
  if (key === "matches" && typeof value === "string") return toUtilName(value);
  if (key !== "utils" || typeof value !== "object") return value;
  return Object.fromEntries(Object.entries(value ?? {}).map(([name, rule]) => [toUtilName(name), rule]));
}

const { rules, sources, searches } = JSON.parse(readFileSync(0, "utf8"), revive) as Request;

// The others are built into ast-grep. Where `$` cannot start a name, this letter stands for it in a pattern.
const parsers = Object.entries({ go: "µ", java: "$", python: "µ", rust: "µ" })
  .filter(([name]) => sources.some(({ parser }) => parser === name))
  .map(([name, expandoChar]) => {
    const libraryPath = packagePath(`dist/parsers/${name}-${process.platform}-${process.arch}.so`);
    return [name, { libraryPath, expandoChar, extensions: [] }];
  });
registerDynamicLanguage(Object.fromEntries(parsers));

let parsed: { source: number; tree: SgNode } | undefined;

function search([source, rule]: [number, number]): Answer {
  const { parser = "", text = "" } = sources[source] ?? {};
  try {
    if (parsed?.source !== source) parsed = { source, tree: parse(parser, text).root() };
    return parsed.tree.findAll(rules[rule] as NapiConfig).map((node) => {
      const { start, end } = node.range();
      return { line: start.line + 1, column: start.column + 1, lastLine: end.line + (end.column > 0 ? 1 : 0) };
    });
  } catch (error) {
    return (error as Error).message;
  }
}

// Each answer is written at once, so that the first missing one names the rule that had to be stopped.
for (const each of searches) writeFileSync(1, `${JSON.stringify(search(each))}\n`);
