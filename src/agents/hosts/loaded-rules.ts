import { posix } from "node:path";
import type { Facts } from "../../read/search/search-index.js";
import { readInside } from "../../store/cite/read-project.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { decodeText } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { isExcerpt } from "../../text/excerpt.js";
import { EXPORT_BLOCK } from "./export-markers.js";
import type { RuleFiles } from "./host.js";

const IMPORT = /(?<=^|\s)@([^\s`]+\.(?:md|mdc|txt))\b/gm;
const MOST_FILES = 2000;

export type ReadText = (path: string) => string | undefined;

export function projectTextReader({ project }: Root): ReadText {
  return (path) => {
    const bytes = readInside(project, path);
    return bytes && ifPossible(() => decodeText(bytes, path));
  };
}

export function withoutExports(text: string): string {
  return text.split(EXPORT_BLOCK).join("");
}

/** The files of one folder, such as "" or "api/", that a host reads there, with what they import. */
export function instructionFiles(
  { reads, followsImports }: RuleFiles,
  folder: string,
  read: ReadText,
): Map<string, string> {
  const paths = new Set(
    reads.flatMap(
      (names) =>
        [names]
          .flat()
          .map((name) => folder + name)
          .find((path) => read(path) !== undefined) ?? [],
    ),
  );
  const files = new Map<string, string>();
  for (const path of paths) {
    const text = read(path);
    if (text === undefined || files.size >= MOST_FILES) continue;
    files.set(path, text);
    for (const [, target = ""] of followsImports ? text.matchAll(IMPORT) : [])
      paths.add(posix.join(posix.dirname(path), target));
  }
  return files;
}

/**
 * Tells whether a host has a memory from its own files: an export, or a file that was imported and kept.
 * It goes by the text, so whatever is newer than those files is still given.
 */
export function loadedByHost(root: Root, files: RuleFiles, read: ReadText): (memory: Rule) => boolean {
  const known = new Map<string, string>();
  const once = (key: string, texts: () => Iterable<string>): string => {
    if (!known.has(key)) known.set(key, [...texts()].map(toComparable).join("\n"));
    return known.get(key) ?? "";
  };
  // A Cursor or Copilot rule with no globs waits to be asked for.
  const isAutomatic = (path: string, text: string): boolean =>
    path.startsWith(".claude/") || /^(?:alwaysApply: *true|(?:globs|applyTo): *(?:\S|\r?\n +-))/m.test(text);
  const ruleTexts = (): string[] =>
    (files.folders ?? [])
      .flatMap((folder) => ifPossible(() => folderTree(root.project).list(folder).files) ?? [])
      .slice(0, MOST_FILES)
      .flatMap((path) => [read(path) ?? ""].filter((text) => isAutomatic(path, text)));

  return ({ summary, body, paths = [] }) => {
    const holds = (text: string): boolean =>
      text !== "" &&
      text.includes(toComparable(body)) &&
      (isExcerpt(summary, body) || text.includes(toComparable(summary)));
    const folder = plainFolder(paths);
    const inFolder = (place: string): boolean =>
      holds(once(place, () => instructionFiles(files, place, read).values()));
    // Codex reads no file below the folder that it was started in.
    const isNestedRead = folder && (files.folders || files.followsImports);
    return inFolder("") || (isNestedRead && inFolder(folder)) || holds(once("*", ruleTexts));
  };
}

type Rule = Pick<Memory, "summary" | "body"> & Pick<Facts, "paths">;

/** `api/` for the one glob `api/**`. */
export function plainFolder([glob = "", second]: readonly string[]): string | undefined {
  return second === undefined ? /^((?:[^*?{}[\]\\!/]+\/)+)\*\*$/.exec(glob)?.[1] : undefined;
}

/** The words and signs of a text, without what moving it to another file changes: layout, emphasis and where links lead. */
export function toComparable(text: string): string {
  return text
    .normalize("NFC")
    .replace(/\]\([^()\s]*\)|\[\[[^[\]|]*\||^[ \t]*(?:[-*+]|#+) /gm, "")
    .replace(/[\s*_`[\]\\.;。；-]+/g, "");
}
