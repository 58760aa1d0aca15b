import { EXPORT_BEGIN, EXPORT_BLOCK, EXPORT_END } from "../../agents/hosts/export-markers.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { findMergeMarkers } from "../../text/lines.js";
import { appendBlock, cutBlock } from "../connect/block.js";

// An exported block is a row of parts. Each opens with a comment that names it and seals its text, so an edit shows where it was made.

const NOTICE = `${EXPORT_BEGIN}. Written by "memrepo export". After an edit here, run "memrepo import". -->`;
const SEAL = /^[ \t]*<!-- ([\da-z]{6})\.([\da-f]{4}) -->[ \t]*$/m;
const LAYOUT = /^[ \t]*[-*+] |[\s*_\\]|-{3,}/gm;
const EXACT = /```[\s\S]*?```|`[^`\n]+`|(?<=[a-zA-Z\d])_(?=[a-zA-Z\d])/;
const EXACT_OR_LAYOUT = new RegExp(`(${EXACT.source})|${LAYOUT.source}`, "gm");
/** Codex cuts what lies beyond 32 KiB. */
const LONGEST_FILE = 32 * 1024;

/** The key of the parts that no single memory stands behind, such as headings and the index. */
export const FRAME = "common";

export interface BlockPart {
  /** `FRAME`, or `keyOf` a memory's id. */
  key: string;
  text: string;
}

export function keyOf(id: string): string {
  return shortHash(id, 6);
}

/** A formatter's changes leave it as it is. In a rule's code and names, `*` and `_` are no emphasis. */
export function sealOf({ key, text }: BlockPart): string {
  const typed = text.normalize("NFC");
  const keepExact = (_: string, exact = ""): string => exact.replace(/\s/g, "");
  return shortHash(key === FRAME ? typed.replace(LAYOUT, "") : typed.replace(EXACT_OR_LAYOUT, keepExact), 4);
}

export function renderBlock(parts: readonly BlockPart[]): string[] {
  return [
    NOTICE,
    ...parts.flatMap((part) => ["", `<!-- ${part.key}.${sealOf(part)} -->`, ...part.text.split("\n")]),
    "",
    EXPORT_END,
  ];
}

/** Keeps a memory's text from reading as one of our markers, or as a conflict. */
export function withoutMarkers(text: string): string {
  return text.replace(/<!--(?= (?:memrepo:|[\da-z]{6}\.[\da-f]{4} ))/g, "&lt;!--").replace(/^(?=[<>]{7})/gm, " ");
}

/** Undefined when the file has no block. Text before the first part counts as a frame that nobody sealed. */
export function readBlock(path: string, text: string): Array<BlockPart & { seal: string }> | undefined {
  const lines = toLf(text);
  const marks = lines.match(/^<!-- memrepo:export:(?:begin|end)/gm) ?? [];
  const block = EXPORT_BLOCK.exec(lines)?.[0];
  if (findMergeMarkers(lines) !== undefined) throw unusable(path, "has a merge conflict. Resolve it");
  if (marks.length !== (block ? 2 : 0))
    throw unusable(path, `needs one "${EXPORT_BEGIN}" and one "${EXPORT_END}" after it. Mend or delete them`);
  if (block === undefined) return undefined;
  const [lead = "", ...rest] = block.slice(block.indexOf("\n"), -EXPORT_END.length).split(SEAL);
  const parts = [{ key: FRAME, seal: sealOf({ key: FRAME, text: "" }), text: lead.trim() }];
  for (let at = 0; at < rest.length; at += 3)
    parts.push({ key: rest[at] ?? "", seal: rest[at + 1] ?? "", text: (rest[at + 2] ?? "").trim() });
  return parts;
}

function unusable(path: string, cause: string): MemrepoError {
  return new MemrepoError("unusable-target", `${path} ${cause}, and run this again. No file was changed.`);
}

export function putBlock(text: string, lines: readonly string[], lineEnd: string): string {
  const block = lines.join(lineEnd);
  if (EXPORT_BLOCK.test(text)) return text.replace(EXPORT_BLOCK, () => block);
  const isCutOff = text !== "" && Buffer.byteLength(text + block) > LONGEST_FILE && !text.startsWith("---");
  return isCutOff ? block + lineEnd + text : appendBlock(text, lines, lineEnd);
}

export function withoutBlock(text: string): string {
  return cutBlock(text, EXPORT_BLOCK);
}

export function lengthWarnings(path: string, text: string | Buffer): string[] {
  const isCutOff = path.endsWith("AGENTS.md") && Buffer.byteLength(text) > LONGEST_FILE;
  return isCutOff ? [`${path} is over 32 KiB, and Codex reads no further.`] : [];
}
