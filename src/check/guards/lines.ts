import { coversAny } from "../../read/load/triggers.js";
import { MEMORIES } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { isYamlMap, type YamlValue } from "../../store/yaml/simple.js";
import { detectFormat, toLf } from "../../text/encoding.js";
import { groupBy } from "../../text/list.js";
import type { ActiveGuard } from "./guards.js";

/** A line that a change adds. */
export interface AddedLine {
  text: string;
  line: number;
  /** The line before it, where that is known. It may hold an exemption. */
  above?: string | undefined;
}

/** For each language of a syntax guard: ast-grep's parsers, and the endings of the files that each reads. */
export const LANGUAGES: Record<string, Record<string, RegExp>> = {
  javascript: { JavaScript: /\.(?:[cm]?js|jsx)$/ },
  jsx: { JavaScript: /\.(?:[cm]?js|jsx)$/ },
  typescript: { TypeScript: /\.[cm]?ts$/, Tsx: /\.tsx$/ },
  tsx: { Tsx: /\.tsx$/ },
  python: { python: /\.py[iw]?$/ },
  go: { go: /\.go$/ },
  rust: { rust: /\.rs$/ },
  java: { java: /\.java$/ },
};

export function parserFor(language: string, file?: string): string | undefined {
  return Object.entries(LANGUAGES[language] ?? {}).find(([, ending]) => !file || ending.test(file))?.[0];
}

/** A memory's own file holds its guard's pattern and examples. */
export function isInScope({ paths }: ActiveGuard, root: Root, file: string): boolean {
  const isMemory = file.includes(MEMORIES) && file.startsWith(`${projectPath(root, MEMORIES)}/`);
  return !isMemory && (paths.length === 0 || coversAny(paths, [file]));
}

export function guardsText(by: ActiveGuard, root: Root, file: string): boolean {
  return by.guard.text !== undefined && isInScope(by, root, file);
}

/** A guard in an unknown language covers its whole scope, so that it fails there rather than passes. */
export function guardsSyntax(by: ActiveGuard, root: Root, file: string): boolean {
  const language = by.guard.syntax?.language;
  if (language === undefined || (Object.hasOwn(LANGUAGES, language) && !parserFor(language, file))) return false;
  return isInScope(by, root, file);
}

/** Whether judging a file's change takes its content. */
export function guardsContent(by: ActiveGuard, root: Root, file: string): boolean {
  return by.guard.text || by.guard.with ? isInScope(by, root, file) : guardsSyntax(by, root, file);
}

export function isAllowed(id: string, { text, above = "" }: AddedLine): boolean {
  const named = [text, above].flatMap((line) => [
    ...line.matchAll(/memrepo-allow:? +([\p{L}\p{M}\p{N}_.-]*[\p{L}\p{M}\p{N}])/gu),
  ]);
  return named.some(([, name = ""]) => name.normalize("NFC") === id);
}

/** Empty for a binary file. In a legacy encoding the ASCII still reads right, which is what most patterns look for. */
export function toText(content: Buffer | string = ""): string {
  const text = typeof content === "string" ? content : new TextDecoder(detectFormat(content).encoding).decode(content);
  return text.includes("\0") ? "" : toLf(text);
}

/** The lines that the earlier text does not have. One that only moved, or changed its indent, is not added. */
export function addedLines(before: string, after: string): AddedLine[] {
  const left = groupBy(toLf(before).split("\n"), (line) => line.trim());
  const lines = toLf(after).split("\n");
  return lines.flatMap((text, index) =>
    left.get(text.trim())?.pop() === undefined ? { text, above: lines[index - 1], line: index + 1 } : [],
  );
}

const ESCAPE_OR_CLASS =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]/gs;
const INNERMOST_GROUP = /\([^()]*\)/g;
const OPTIONAL = /.\+*(?:[?*]|\{[\d,]*\})+/gsu;

/**
 * Pieces of text, in lower case, that every match of a pattern holds. Compiling a pattern takes longer than a tool
 * hook may, so only those whose pieces are present are compiled.
 */
export function requiredText(pattern: string): string[] {
  // What follows a group of flags alone repeats the character before it.
  let flat = pattern
    .replace(ESCAPE_OR_CLASS, (found) => (found === "\\Q\\E" ? "" : " "))
    .replace(/\(\?[-a-zA-Z]*\)/g, "");
  while (flat.search(INNERMOST_GROUP) !== -1) flat = flat.replace(INNERMOST_GROUP, " ");
  if (flat.includes("|")) return [];
  const required = flat.replace(OPTIONAL, " ").toLowerCase();
  return required.match(/[^\s^$.+?*"'…]+/gu) ?? [];
}

/** The names that a file holds wherever a syntax rule matches: those in the plain patterns that must all match. */
export function requiredNames(rule: YamlValue | undefined): string[] {
  if (Array.isArray(rule)) return rule.flatMap(requiredNames);
  if (!isYamlMap(rule)) return [];
  const { pattern, all, has, inside, follows, precedes } = rule;
  const names = typeof pattern === "string" ? pattern.replace(/[$µ]\w*/g, " ").match(/\w+/g) : [];
  return [...(names ?? []), ...[all, has, inside, follows, precedes].flatMap(requiredNames)];
}

export function holdsAll(lowerCaseText: string, pieces: readonly string[]): boolean {
  return pieces.every((piece) => lowerCaseText.includes(piece));
}
