// A program of its own, which syntax.ts starts: only a process can be stopped while it runs native code.
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { NapiConfig, SgNode } from "@ast-grep/napi";
import { packagePath } from "../../text/package-files.js";
import type { Answer, Request } from "./syntax.js";

const { parse, registerDynamicLanguage }: typeof import("@ast-grep/napi") = createRequire(import.meta.url)(
  "@ast-grep/napi",
);
const input = readFileSync(0, "utf8");
const { rules, sources, searches } = JSON.parse(input) as Request;

// The others are built into ast-grep. Where `$` cannot start a name, this letter stands for it in a pattern.
const parsers = Object.entries({ go: "µ", java: "$", python: "µ", rust: "µ" })
  .filter(([name]) => sources.some(({ parser }) => parser === name))
  .map(([name, expandoChar]) => {
    const libraryPath = packagePath(`dist/parsers/${name}-${process.platform}-${process.arch}.so`);
    return [name, { libraryPath, expandoChar, extensions: [] }];
  });
registerDynamicLanguage(Object.fromEntries(parsers));

/** Earlier versions of ast-grep took any text as a util's name, and published rules use that. `name(A, B)` may have parameters. */
function toUtilName(name: string): string {
  const hasParameters = /^[\w-]+\([\w, -]+\)$/.test(name) && !input.includes(`"matches":"${name}"`);
  return hasParameters ? name : name.replace(/[^\w-]/g, (sign) => `_${sign.charCodeAt(0)}_`);
}

/** Outside a function, Go reads `fmt.Println(x)` as a conversion, so the pattern would match no call. */
function asGoCall(pattern: string): unknown {
  const context = `func _() {\n${pattern}\n}`;
  const call = parse("go", context.replaceAll("$", "_"))
    .root()
    .find({ rule: { kind: "call_expression" } });
  return call?.text().length === pattern.trim().length ? { context, selector: "call_expression" } : pattern;
}

function toConfig(rule: string, parser: string): NapiConfig {
  return JSON.parse(rule, (key, value: unknown) => {
    if (key === "utils" && typeof value === "object")
      return Object.fromEntries(Object.entries(value ?? {}).map(([name, util]) => [toUtilName(name), util]));
    if (typeof value !== "string") return value;
    // A header's values are all text, and this is the one key of a rule that must not be.
    if (key === "reverse") return value === "true";
    if (key === "matches") return toUtilName(value);
    return key === "pattern" && parser === "go" ? asGoCall(value) : value;
  });
}

const LONGEST_FRAGMENT = 5000;
const GO_DECLARATION = /^(?:package|import|func|var|const|type)\b/m;

/** Go's statements and a class's members only parse inside their frame. `above` counts the lines that it adds. */
function parseSource(parser: string, text: string): { tree: SgNode; above: number } {
  const isClean = (tree: SgNode): boolean => !tree.find({ rule: { kind: "ERROR" } });
  const tree = parse(parser, text).root();
  const isWhole = text.length > LONGEST_FRAGMENT || (parser === "go" ? GO_DECLARATION.test(text) : isClean(tree));
  if (isWhole) return { tree, above: 0 };
  const framed = parse(parser, `${parser === "go" ? "func _()" : "class _"} {\n${text}\n}`).root();
  return parser === "go" || isClean(framed) ? { tree: framed, above: 1 } : { tree, above: 0 };
}

let parsed: { source: number; tree: SgNode; above: number } | undefined;

function search([source, rule]: [number, number]): Answer {
  const { parser = "", text = "" } = sources[source] ?? {};
  try {
    if (parsed?.source !== source) parsed = { source, ...parseSource(parser, text) };
    const { tree, above } = parsed;
    return tree.findAll(toConfig(JSON.stringify(rules[rule]), parser)).flatMap((node) => {
      const { start, end } = node.range();
      const [line, lastLine] = [start.line + 1 - above, end.line + (end.column > 0 ? 1 : 0) - above];
      return line > 0 ? { line, column: start.column + 1, lastLine } : [];
    });
  } catch (error) {
    return (error as Error).message;
  }
}

// Each answer is written at once, so that the first missing one names the rule that had to be stopped.
for (const each of searches) writeFileSync(1, `${JSON.stringify(search(each))}\n`);
