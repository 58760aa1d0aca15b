import { posix } from "node:path";
import { oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { readInside } from "../../text/paths.js";
import { type Memory, textOf } from "../memory/memory.js";
import type { Root } from "../root.js";
import { isYamlMap, type YamlValue } from "../yaml/simple.js";
import { describeMention, knownStaleMentions } from "./stale-notes.js";

/** Code that a memory rests on: a whole file, a definition in it, or some of its lines. */
export type Citation = {
  /** Relative to the project. */
  path: string;
  symbol?: string;
  /** `10-20` or `10`: where the lines stood at the last review. */
  lines?: string;
  /** Absent from a citation that was written by hand and never revalidated. */
  hash?: string;
};

/** A file of the project in one version. Give the same buffer for the same path, and the file is parsed once. */
export type ReadProject = (projectPath: string) => Buffer | undefined;

export function citesOf({ fields }: Pick<Memory, "fields">): Citation[] {
  return citeEntries(fields.cites).flatMap((entry) => readCitation(entry) ?? []);
}

export function citeEntries(cites: YamlValue | undefined): YamlValue[] {
  return cites ? [cites].flat() : [];
}

export function readCitation(entry: YamlValue): Citation | undefined {
  if (!isYamlMap(entry)) return textOf(entry) === "" ? undefined : parseCitation(textOf(entry));
  const [path, symbol, lines, hash] = ["path", "symbol", "lines", "hash"].map((key) => textOf(entry[key]) || undefined);
  return path === undefined ? undefined : { path: tidyPath(path), symbol, lines, hash };
}

/** Reads `file`, `file#symbol` or `file:10-20`, and the `file#L10-L20` of a forge's address. */
export function parseCitation(typed: string): Citation {
  const range = /(?::|#L)(\d+)(?:[-–]L?(\d+))?$/.exec(typed);
  if (range) {
    return { path: tidyPath(typed.slice(0, range.index)), lines: range.slice(1).filter(Boolean).join("-") };
  }
  // A "#" that a slash follows at once belongs to a folder's name, as in "C#/".
  const mark = typed.search(/#(?![/\\])/);
  if (mark === -1) return { path: tidyPath(typed) };
  return { path: tidyPath(typed.slice(0, mark)), symbol: typed.slice(mark + 1).trim() };
}

/** As `--cite` takes it. */
export function describeCitation({ path, symbol, lines }: Citation): string {
  if (symbol !== undefined) return `${path}#${symbol}`;
  return lines === undefined ? path : `${path}:${lines}`;
}

function tidyPath(path: string): string {
  return posix.normalize(path.replaceAll("\\", "/"));
}

/** Reads each file of the working tree once. Whatever is not a shared, readable file inside the project counts as missing. */
export function projectReader({ project }: Root): ReadProject {
  const known = new Map<string, Buffer | undefined>();
  return (path: string): Buffer | undefined => {
    if (!known.has(path)) known.set(path, readInside(project, path));
    return known.get(path);
  };
}

/** For each memory whose code is gone or changed, says what happened. The checker loads only when one cites. */
export async function findStaleNotes(
  root: Root,
  memories: ReadonlyArray<{ id?: string; cites?: Citation[] | undefined; origin?: string | undefined }>,
): Promise<Array<string | undefined>> {
  const mentions = groupBy(knownStaleMentions(root), ({ id = "" }) => id);
  const checker = memories.some(({ cites }) => cites) ? await import("./check.js") : undefined;
  const read = projectReader(root);
  const noteOn = (citation: Citation): string[] => {
    const state = checker?.checkCitation(read, citation).state;
    if (state === "fresh") return [];
    return [`${oneLine(describeCitation(citation))} ${state === "gone" ? "is gone" : "has changed"}`];
  };
  return memories.map(({ id, cites = [], origin }) => {
    // Another root's memories point into another project.
    if (origin) return undefined;
    const named = (id && mentions.get(id)) || [];
    return [...cites.flatMap(noteOn), ...named.slice(0, 3).map((one) => describeMention(one))].join(", ") || undefined;
  });
}
