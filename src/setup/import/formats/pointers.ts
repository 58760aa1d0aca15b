import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { blankFences } from "../../../text/markdown/parse.js";
import { locateInside } from "../../../text/paths.js";
import type { Lines, SourceFile } from "../piece.js";
import { fileNameOf, MEMORY_FILE } from "./places.js";

const PATH = /[\p{L}\p{N}_.~/\\-]+/u.source;
const IMPORT = new RegExp(`(?<=^|[\\s(：])@(?:import +)?(${PATH})`, "gu");
const IMPORT_LINE = new RegExp(
  `^ {0,3}(?:[-*] +)?@(?:import +)?(?=\\S*\\.(?:md|mdc|markdown|txt)\\s*$)${PATH}\\s*$`,
  "u",
);
const MENTION = /[\w./-]{1,200}\.mdc?\b/g;
const POINTING_WORDS = [
  "please|see|read|refer|follow|use|go|look|check|moved|lives?|found|located|kept|defined|instead|also|first",
  "to|at|in|for|the|this|all|and|are|is|can|be|has|have|been|of|it|its|our|now|full|more|main|canonical|single|shared",
  "project|repo|repository|root|file|agents?|ai|coding|instructions|guidelines|guidance|rules|conventions|details|source|truth",
].join("|");
const POINTING_CJK = /[请請]|[参參][见見考阅閱照]|[详詳][见見]|を|してください|のこと|[을를]|참[조고]|하세요/g;
const POINTING = new RegExp(`\\b(?:${POINTING_WORDS})\\b|${POINTING_CJK.source}`, "gi");
/** The line that Claude Code's `/init` puts in every file. */
const BOILERPLATE = /^This file provides guidance to .{1,80} when working with code in this repository\.$/;
const INDEX_LINE = /^[-*] +\[[^[\]]+\]\(([^():]+\.md)\)(?: *[—–:-].*)?$/;

/** Each line, with those of fenced code left empty. */
function proseLines(text: string): string[] {
  return blankFences(text).split("\n");
}

/** The `@path` imports outside code. Only paths with an extension count, since `@scope/package` and `@name` are none. */
export function listImports(text: string): string[] {
  const found = proseLines(text).flatMap((line) => [...line.replace(/`[^`]*`/g, "").matchAll(IMPORT)]);
  return found.map(([, path = ""]) => path.replace(/\.$/, "")).filter((path) => /[^./]\.[a-z]{2,8}$/i.test(path));
}

export function findPointerLines(text: string): Lines[] {
  return proseLines(text).flatMap((line, at): Lines[] => (IMPORT_LINE.test(line) ? [[at + 1, at + 1]] : []));
}

/** The files that a text points to, if it says nothing else. */
export function readPointerFile(text: string): string[] | undefined {
  const lines = text.split("\n").map((line) => line.trim());
  const titleAt = lines.findIndex((line) => line !== "");
  const said = lines.filter(
    (line, at) => line !== "" && !BOILERPLATE.test(line) && !(at === titleAt && /^# /.test(line)),
  );
  const targets = said.map((line) => (IMPORT_LINE.test(line) ? listImports(line)[0] : readPointingLine(line)));
  return said.length > 0 && targets.every((target) => target !== undefined) ? targets : undefined;
}

function readPointingLine(line: string): string | undefined {
  if (line.length > 200) return undefined;
  const targets = line.match(MENTION) ?? [];
  const saysMore = /[\p{L}\p{N}]/u.test(line.replace(MENTION, "").replace(POINTING, ""));
  const names = new Set(targets.map((target) => target.split("/").at(-1)));
  return saysMore || names.size > 1 ? undefined : targets.at(-1);
}

/** The lines of a MEMORY.md that list a note which exists in its folder. */
export function listIndexEntries(source: SourceFile): Array<{ lines: Lines; target: string }> {
  if (!MEMORY_FILE.test(fileNameOf(source))) return [];
  return proseLines(source.text).flatMap((line, at) => {
    const target = INDEX_LINE.exec(line.trimEnd())?.[1];
    const file = target && locateInside(dirname(source.file), target);
    return target && file && existsSync(file) ? [{ lines: [at + 1, at + 1] as Lines, target }] : [];
  });
}

/** The blocks that `connect` and `export` write. */
export function findOwnBlocks(text: string): Lines[] {
  const lines = text.split("\n");
  return ["<!-- memrepo:", "<!-- memrepo:export:"].flatMap((mark): Lines[] => {
    const first = lines.findIndex((line) => line.startsWith(`${mark}begin`));
    const last = lines.findIndex((line, at) => at > first && line.startsWith(`${mark}end`));
    return first === -1 || last === -1 ? [] : [[first + 1, last + 1]];
  });
}
