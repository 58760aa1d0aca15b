import { stripVTControlCharacters } from "node:util";
import type { Memory } from "./memory.js";
import { isYamlMap } from "./yaml/simple.js";

/** What a memory keeps, under `imported`, of each section that it came from. It is how a later import knows them. */
export type Mark = {
  file: string;
  /** Of what the section says and of its reach. */
  hash: string;
  /** Of its lines, which a reader can look for without splitting the file. The first release wrote none. */
  text?: string | undefined;
};

export function readMarks({ fields: { imported } }: Pick<Memory, "fields">): Mark[] {
  return (Array.isArray(imported) ? imported : []).filter(isYamlMap).map(({ file = "", hash = "", text }) => ({
    file: String(file),
    hash: String(hash),
    text: text ? String(text) : undefined,
  }));
}

/** Reads `file`, `file:3` or `file:3-5`. */
export function splitSource(source: string): { file: string; first: number; last: number } {
  const [, file = source, first = 0, last = first] = /^(.*):(\d+)(?:-(\d+))?$/.exec(source) ?? [];
  return { file, first: Number(first), last: Number(last) };
}

/** Sorts imported memories as their sections stood in their files. */
export function sourceOrder({ imported, source }: Memory["fields"]): string | undefined {
  if (imported === undefined) return undefined;
  const { file, first } = splitSource(String([source].flat()[0]));
  return `${file}\n${String(first).padStart(7, "0")}`;
}

/** A text without all that a formatter may change. */
export function lettersOf(text: string): string {
  return stripVTControlCharacters(text)
    .normalize("NFC")
    .replace(/^[ \t>]*\d+[.)] |[^\p{L}\p{N}\n]/gmu, "")
    .replaceAll("\n", "");
}

/** Its source gave it to every session, and import worked out `paths` from its words. */
export function hasGuessedPaths({ fields }: Memory): boolean {
  return fields.placed_by === "import";
}

/** The section that `import --brief` divided to make this rule: a memory that it supersedes, and whose mark it shares. */
export function wholeSectionOf(rule: Memory, memories: readonly Memory[]): Memory | undefined {
  if (rule.supersedes.length === 0) return undefined;
  const hashes = readMarks(rule).map(({ hash }) => hash);
  return memories.find(
    (memory) => rule.supersedes.includes(memory.id) && readMarks(memory).some(({ hash }) => hashes.includes(hash)),
  );
}
