import { headerList, readHeader } from "../../store/instructions/header.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import { toLf } from "../../text/encoding.js";
import { shortHash } from "../../text/hash.js";
import { shorten } from "../../text/lines.js";
import { type Block, keyOf, type Part, sealOf } from "./block.js";
import type { ExportedFile } from "./layout.js";
import type { MarkedFile } from "./marked-files.js";
import { placeOf } from "./rule-text.js";

/** The message names the memory to change instead. */
export type HandEdit = { path: string; message: string; fix: string };

/** Of what the frontmatter means, however it is quoted or laid out. */
export function headerSealOf(text: string): string {
  const fields = Object.entries(readHeader(toLf(text)).fields).map(([name, value]) => [name, ...headerList(value)]);
  return shortHash(JSON.stringify(fields.filter((field) => field.length > 1).sort()), 4);
}

/** What a file's block holds that export did not write and would not write now. `memories` are of every status. */
export function findHandEdits(
  root: Root,
  [path, { text, block, ids }]: [string, MarkedFile],
  wanted: ExportedFile | undefined,
  memories: ReadonlyMap<string, Memory>,
): HandEdit[] {
  if (!block) return [];
  const parts = new Map(wanted?.parts.map((part) => [sealOf(part.text), part]));
  const describe = (what: string, keys: readonly string[]): HandEdit => {
    const places = keys.flatMap((key) => memories.get(key) ?? []).map((memory) => placeOf(root, memory));
    const remedy = places.length > 0 ? `Change ${places.join(", ")} instead` : "Put your own text outside the block";
    return { path, message: `${path}: ${what} by hand. ${remedy}.`, fix: "memrepo export --force" };
  };
  const name = ({ key, text: typed }: Part): string =>
    memories.has(key) ? `the rule ${memories.get(key)?.id}` : `"${shorten(typed, 60)}"`;
  const keys = block.parts.map(({ key }) => key);
  const isScope = (part: Part): boolean => block.header !== undefined && !memories.has(part.key);
  const known = new Set([...parts.keys(), ...block.seals]);
  const edited = block.parts.filter(({ seal, isIntact }) => !isIntact && !known.has(seal));
  const recorded = new Set(ids.map(keyOf).filter((key) => !keys.includes(key)));
  const deleted = [...findDeleted(block, parts), ...[...parts.values()].filter(({ key }) => recorded.has(key))];
  const headers = [block.header, wanted?.header && headerSealOf(wanted.header)].filter(Boolean);
  const isRescoped = headers.length > 0 && !headers.includes(headerSealOf(text));
  return [
    ...edited.map((part) => describe(`${name(part)} was edited`, isScope(part) ? keys : [part.key])),
    ...deleted.map((part) => describe(`${name(part)} was deleted`, [part.key])),
    ...(isRescoped ? [describe("the header with its globs was edited", keys)] : []),
  ];
}

/**
 * A merge can also leave out a part that the block lists. It then shows the other branch's work too:
 * a part that is not listed, or the lack of one that memory no longer gives.
 */
function findDeleted({ seals, parts }: Block, wanted: ReadonlyMap<string, Part>): Part[] {
  const [listed, present] = [new Set(seals), new Set(parts.map(({ seal }) => seal))];
  const missing = [...listed].filter((seal) => !present.has(seal));
  const isMerged = [...present].some((seal) => !listed.has(seal)) || missing.some((seal) => !wanted.has(seal));
  return isMerged ? [] : missing.flatMap((seal) => wanted.get(seal) ?? []);
}
