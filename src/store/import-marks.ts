import { type Memory, textOf } from "./memory.js";
import { isYamlMap } from "./yaml/simple.js";

/** What a memory keeps, under `imported`, of each section that it came from. It is how a later import knows them. */
export type Mark = { file: string; hash: string };

/** Ends the `file` of text that was added inside an exported block. */
export const FROM_EXPORT = " (export)";

export function readMarks({ fields: { imported } }: Memory): Mark[] {
  if (!Array.isArray(imported)) return [];
  return imported.flatMap((mark) => (isYamlMap(mark) ? { file: textOf(mark.file), hash: textOf(mark.hash) } : []));
}

export function markKey({ file, hash }: Mark): string {
  return `${file}\n${hash}`;
}

/** Its source gave it to every session, and import worked out `paths` from its words. */
export function hasGuessedPaths({ fields }: Memory): boolean {
  return fields.placed_by === "import";
}
