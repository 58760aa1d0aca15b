import { EXPORT_BEGIN, EXPORT_BLOCK, EXPORT_END } from "../../hosts/host.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { findMergeMarkers } from "../../text/lines.js";
import { cutBlock, cutInsertedBlock, hasStrayMarker, putBlock } from "../../text/marked-block.js";

// A block is a row of parts. Each opens with a comment that names its memory and seals its text with a checksum,
// so a part is still known as generated when a merge puts it among the parts of another branch.

// No text is clean under every project's formatter settings, so the block asks the two common tools to pass over it.
const OPENING = [
  `${EXPORT_BEGIN}. Generated: edit the memory, not this block. -->`,
  "<!-- markdownlint-capture --><!-- markdownlint-disable -->",
  "<!-- prettier-ignore-start -->",
];
const CLOSING = ["<!-- prettier-ignore-end -->", "<!-- markdownlint-restore -->", EXPORT_END];
const FOR_FORMATTERS = /<!-- (?:prettier-ignore-(?:start|end)|markdownlint-(?:capture|disable|restore)) -->/g;
const STATE = /^<!-- memrepo:state (.*) -->[ \t]*$/gm;
const SEAL = /^[ \t]*<!-- ([\da-z]{6})([.:])([\da-f]{4}) -->[ \t]*$/m;
const CODE = /(```[\s\S]*?```|`[^`]+`)/;
/** Codex cuts what lies beyond 32 KiB. */
const LONGEST_FILE = 32 * 1024;

export interface Part {
  /** `keyOf` the id of its memory. */
  key: string;
  text: string;
}

/** What one file's block holds. */
export interface ExportedFile {
  /** The frontmatter of a rule file. */
  header?: string;
  parts: Part[];
}

/** What a block says of itself, so that an export needs no other record. */
interface BlockState {
  /** The memory root, as a link from the file. */
  root?: string | undefined;
  /** Every block names all of them, so none is forgotten when a file is reverted. */
  targets: string[];
  /** Export made the file, and deletes it with its block. */
  isOwn: boolean;
  /** The seal of a rule file's frontmatter. */
  header?: string | undefined;
  /** The checksums of all the parts that were written, so that a deleted one shows. */
  seals: string[];
}

/** A part's `seal` is that of its text as it now stands. */
export type Block = BlockState & { parts: Array<Part & { seal: string; isIntact: boolean }> };

/** Headings and the like, which no memory stands behind, have no id. */
export function keyOf(id: string | undefined): string {
  return id === undefined ? "common" : shortHash(id, 6);
}

/** Leaves out how formatters spell the same Markdown. Every word, every star and all code counts. */
export function sealOf(text: string): string {
  const toPlain = (prose: string): string =>
    prose
      .replace(/^[ \t>]*(?:[-*_|:][-*_|: ]{2,}$|[-*+] |\d+[.)] |#+ )?/gm, " ")
      .replace(/\\(?=[^\w\s]|_)|<(https?:[^\s<>]+|[^\s<>@]+@[^\s<>]+)>/g, "$1")
      .replaceAll("_", "*")
      .replace(/\s+/g, " ")
      .replace(/(?<=\|) | (?=\|)|(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])/g, "");
  const pieces = text.normalize("NFC").split(CODE);
  const form = pieces.map((piece, at) =>
    at % 2 === 1 ? piece.replace(/\s+/g, (space) => space.replace(/^.*\n/s, "\n")) : toPlain(piece),
  );
  return shortHash(form.join("").trim(), 4);
}

/** The seal of the release that kept exports.json, which wrote a full stop before it. */
function earlierSealOf({ key, text }: Part): string {
  const layout = /(```[\s\S]*?```|`[^`\n]+`|(?<=[a-zA-Z\d])_(?=[a-zA-Z\d]))|^[ \t]*[-*+] |[\s*_\\]|-{3,}/gm;
  const keep = (_: string, code = ""): string => code.replace(key === "common" ? /[\s*_\\]|-{3,}/g : /\s/g, "");
  return shortHash(text.normalize("NFC").replace(layout, keep), 4);
}

export function renderBlock(parts: readonly Part[], state: Omit<BlockState, "seals">): string[] {
  const seals = parts.map(({ text }) => sealOf(text));
  const header = state.header ? ` header=${state.header}` : "";
  return [
    ...OPENING,
    `<!-- memrepo:state root=${state.root} targets=${state.targets.join()}${state.isOwn ? " file=own" : ""}${header} seals=${seals.join("")} -->`,
    ...parts.flatMap(({ key, text }, at) => ["", `<!-- ${key}:${seals[at]} -->`, ...text.split("\n")]),
    "",
    ...CLOSING,
  ];
}

/** Keeps a memory's text from reading as one of our markers, or as a conflict. */
export function withoutMarkers(text: string): string {
  return text
    .replace(/<!--(?= (?:memrepo:|[\da-z]{6}[.:][\da-f]{4} ))/g, "&lt;!--")
    .replace(FOR_FORMATTERS, (comment) => `&lt;${comment.slice(1)}`)
    .replace(/^(?=[<>]{7})/gm, " ");
}

/** Where a merge kept the lines of both sides, neither list of seals holds. */
export function readState(text: string): BlockState {
  const said = [...text.matchAll(STATE)].flatMap(([, line = ""]) => line.split(" "));
  const values = (name: string): string[] =>
    said.flatMap((word) => (word.startsWith(`${name}=`) ? word.slice(name.length + 1).split(",") : []));
  const [[root, second], [header]] = [values("root"), values("header")];
  const seals = (!second && values("seals")[0]?.match(/.{4}/g)) || [];
  return { root, targets: values("targets"), isOwn: values("file").length > 0, header, seals };
}

/** Undefined when the file has no block. */
export function readBlock(path: string, text: string): Block | undefined {
  const lines = toLf(text);
  const block = EXPORT_BLOCK.exec(lines)?.[0];
  if (findMergeMarkers(lines) !== undefined) throw unusable(path, "has a merge conflict. Resolve it either way");
  if (hasStrayMarker(lines, { begin: EXPORT_BEGIN, end: EXPORT_END }))
    throw unusable(path, `needs one "${EXPORT_BEGIN}" and one "${EXPORT_END}" after it. Mend or delete them`);
  if (block === undefined) return undefined;
  const inner = block.slice(block.indexOf("\n"), -EXPORT_END.length).replace(STATE, "");
  const [lead = "", ...rest] = inner.replace(FOR_FORMATTERS, "").split(SEAL);
  const added = lead.trim();
  const parts = added ? [{ key: "", text: added, seal: sealOf(added), isIntact: false }] : [];
  for (let at = 0; at < rest.length; at += 4) {
    const [key = "", sign, written, typed = ""] = rest.slice(at, at + 4);
    const part = { key, text: typed.trim(), seal: sealOf(typed.trim()) };
    parts.push({ ...part, isIntact: written === (sign === ":" ? part.seal : earlierSealOf(part)) });
  }
  return { ...readState(block), parts };
}

export function unusable(path: string, cause: string): MemrepoError {
  return new MemrepoError("unusable-target", `${path} ${cause}, and run this again. No file was changed.`);
}

/** A new block goes at the end, unless Codex would not read that far. */
export function withBlock(text: string, lines: readonly string[]): string {
  const isCutOff = Buffer.byteLength(text + lines.join("\n")) > LONGEST_FILE && !text.startsWith("---");
  return putBlock(text, EXPORT_BLOCK, lines, isCutOff ? 0 : undefined);
}

export function withoutBlock(text: string): string {
  return (text.startsWith(EXPORT_BEGIN) ? cutInsertedBlock : cutBlock)(text, EXPORT_BLOCK);
}

export function lengthWarnings(path: string, text: string | Buffer): string[] {
  const isCutOff = path.endsWith("AGENTS.md") && Buffer.byteLength(text) > LONGEST_FILE;
  return isCutOff ? [`${path} is over 32 KiB, and Codex reads no further.`] : [];
}
