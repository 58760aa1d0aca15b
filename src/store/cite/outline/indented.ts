import { type Definition, filledLines, type Line, pairBrackets } from "./scan.js";

const PYTHON_BLOCK = /^(?:async +def|def|class) +(?<name>[\p{L}\p{N}_]+)/u;
const RUBY_BLOCK =
  /^(?:\w+ +)?(?:def|class|module) +(?:self\.|(?<receiver>\w+)::)*(?<name>[\p{L}\p{N}_]+(?:[?!]|=(?=\())?)/u;
const ASSIGNMENT = /^(?:type +)?(?<name>[\p{L}\p{N}_]+) *(?:=(?![=~])|: *\S)/u;
const RUBY_CLAUSE = /^(?:rescue|ensure|else)\b/;
const YAML_KEY = /^(?:- +)*(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<plain>[^\s#"'{[][^#]*?)):(?:\s|$)/;
const BLOCK_SCALAR = /[:-] +[|>][-+\d]{0,2}(?: +#.*)?$/;

/** The statements of masked code: a line break in brackets or after a backslash starts none. */
export function logicalLines(code: string): Line[] {
  const { parents } = pairBrackets(code);
  const joined = code.replace(/\n/g, (lineEnd, offset: number) =>
    parents[offset] !== -1 || code[offset - 1] === "\\" ? " " : lineEnd,
  );
  return filledLines(joined);
}

/** A list may stand level with its key or deeper, and means the same. */
export function yamlLines(text: string): Line[] {
  return filledLines(text)
    .filter((line) => !line.text.startsWith("#"))
    .map((line) => (/^-(?: |$)/.test(line.text) ? { ...line, indent: line.indent + 0.5 } : line));
}

export function outlinePython(code: string): Definition[] {
  const lines = logicalLines(code);
  return lines.flatMap((line, index) => {
    const block = PYTHON_BLOCK.exec(line.text);
    const name = (block ?? ASSIGNMENT.exec(line.text))?.groups?.name;
    if (name === undefined) return [];
    let first = index;
    while (lines[first - 1]?.text.startsWith("@")) first -= 1;
    return [{ name, isMinor: !block, ...spanOf(lines, first, lastBeneath(lines, index)) }];
  });
}

export function outlineRuby(code: string): Definition[] {
  const lines = logicalLines(code);
  return lines.flatMap((line, index) => {
    const block = RUBY_BLOCK.exec(line.text);
    const { name, receiver } = (block ?? ASSIGNMENT.exec(line.text))?.groups ?? {};
    if (name === undefined) return [];
    let last = lastBeneath(lines, index);
    const nextLevel = (): string => (lines[last + 1]?.indent === line.indent ? (lines[last + 1]?.text ?? "") : "");
    while (RUBY_CLAUSE.test(nextLevel())) last = lastBeneath(lines, last + 1);
    if (/^end\b/.test(nextLevel())) last += 1;
    return [{ name, receiver, isMinor: !block, ...spanOf(lines, index, last) }];
  });
}

export function outlineYaml(text: string): Definition[] {
  const lines = yamlLines(text);
  const definitions: Definition[] = [];
  for (let index = 0; index < lines.length; index += 1) {
    const line = lines[index] as Line;
    const { double, single, plain } = YAML_KEY.exec(line.text)?.groups ?? {};
    const name = double ?? single ?? plain?.trimEnd();
    const keyIndent = Math.floor(line.indent) + (/^(?:- +)*/.exec(line.text)?.[0].length ?? 0);
    const last = lastBeneath(lines, index, name === undefined ? line.indent : keyIndent);
    if (name !== undefined) definitions.push({ name, ...spanOf(lines, index, last) });
    if (BLOCK_SCALAR.test(line.text)) index = last;
  }
  return definitions;
}

function lastBeneath(lines: readonly Line[], index: number, indent = (lines[index] as Line).indent): number {
  let last = index;
  while ((lines[last + 1]?.indent ?? -1) > indent) last += 1;
  return last;
}

function spanOf(lines: readonly Line[], first: number, last: number): Pick<Definition, "start" | "end"> {
  const { start, text } = lines[last] as Line;
  return { start: (lines[first] as Line).start, end: start + text.length };
}
