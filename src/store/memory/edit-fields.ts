import { isMap, isNode, isScalar, isSeq } from "yaml";
import { decodeText, detectFormat, detectLineEnd, encodeText } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { parseYamlDocument } from "../yaml/read.js";
import { type Fields, type FieldValue, writeFields, writeValue } from "../yaml/write.js";
import { describeProblem, findFrontmatter, parseMemoryFile } from "./file.js";

/** Sets header fields and keeps every other byte: comments, order, line ends and encoding. Refuses a broken file. */
export function editFields(path: string, bytes: Buffer, updates: Fields): Buffer {
  const { problem } = parseMemoryFile(path, bytes);
  if (problem) throw new MemrepoError("broken-file", `${describeProblem(problem)} Nothing was changed.`);

  const text = decodeText(bytes, path);
  const lineEnd = detectLineEnd(text);
  const frontmatter = findFrontmatter(text);
  if (frontmatter.kind !== "closed") {
    const header = `---\n${writeFields(updates)}---\n\n`.replaceAll("\n", lineEnd);
    return encodeText(header + text, detectFormat(bytes));
  }

  let header = text.slice(frontmatter.headerStart, frontmatter.headerEnd);
  for (const [name, value] of Object.entries(updates)) {
    if (value !== undefined) header = setField(header, name, value, lineEnd);
  }
  const editedText = text.slice(0, frontmatter.headerStart) + header + text.slice(frontmatter.headerEnd);
  const edited = encodeText(editedText, detectFormat(bytes));
  if (parseMemoryFile(path, edited).problem) {
    throw new MemrepoError(
      "broken-file",
      `${path}: cannot edit this frontmatter safely. Write one field on each line.`,
    );
  }
  return edited;
}

/** Takes fields out of a header, and keeps every other byte. */
export function removeFields(bytes: Buffer, names: readonly string[]): Buffer {
  return editText(bytes, (text) => {
    const found = findFrontmatter(text);
    if (found.kind !== "closed") return text;
    const entries = text.slice(found.headerStart, found.headerEnd).split(/^(?=[^\s-])/m);
    const kept = entries.filter((entry) => !names.includes(/^["']?(\w+)["']?\s*:/.exec(entry)?.[1] ?? ""));
    return text.slice(0, found.headerStart) + kept.join("") + text.slice(found.headerEnd);
  });
}

function setField(header: string, name: string, value: FieldValue, lineEnd: string): string {
  // The parser does not know a lone CR as a line end; the swap keeps every offset.
  const { contents } = parseYamlDocument(header.replace(/\r(?!\n)/g, "\n"));
  const pair = isMap(contents) ? contents.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
  if (!pair || !isNode(pair.key) || !isNode(pair.value)) {
    return header + writeFields({ [name]: value }).replaceAll("\n", lineEnd);
  }
  const extended = extendBlockList(header, pair.value, value, lineEnd);
  if (extended !== undefined) return extended;

  const afterColon = header.indexOf(":", pair.key.range[1]) + 1;
  const [valueStart, valueEnd] = pair.value.range;
  const isInline = valueEnd > valueStart && /^[ \t]+$/.test(header.slice(afterColon, valueStart));
  const head = isInline ? header.slice(0, valueStart) : `${header.slice(0, afterColon)} `;
  const end = Math.max(header.slice(0, valueEnd).trimEnd().length, afterColon);
  return head + writeValue(name, value) + header.slice(end);
}

/** Adds lines to a list that has one item on each, so that its comments stay. Undefined for any other edit. */
function extendBlockList(header: string, list: unknown, value: FieldValue, lineEnd: string): string | undefined {
  if (!isSeq(list) || list.flow || !list.range || !Array.isArray(value)) return undefined;
  const last = list.items.at(-1);
  const isKept = list.items.every((item, index) => isScalar(item) && item.value === value[index]);
  if (!isKept || !isScalar(last) || !last.range) return undefined;
  const lead = header.slice(0, list.range[0]).split(/[\r\n]/);
  const indent = " ".repeat(lead.at(-1)?.length ?? 0);
  const lines = value.slice(list.items.length).map((item) => `${lineEnd}${indent}- ${writeValue("", item)}`);
  const itemEnd = header.slice(0, last.range[1]).trimEnd().length;
  const end = itemEnd + header.slice(itemEnd).search(/[\r\n]|$/);
  return header.slice(0, end) + lines.join("") + header.slice(end);
}

/** Changes a file's text and keeps its encoding. */
export function editText(bytes: Buffer, edit: (text: string, lineEnd: string) => string): Buffer {
  const text = decodeText(bytes, "The file");
  return encodeText(edit(text, detectLineEnd(text)), detectFormat(bytes));
}

/** Undefined leaves the body as it is. */
export function withBody(bytes: Buffer, body: string | undefined): Buffer {
  if (body === undefined) return bytes;
  return editText(
    bytes,
    (text, lineEnd) =>
      `${text.slice(0, findFrontmatter(text).bodyStart).trimEnd()}${(body === "" ? "\n" : `\n\n${body}\n`).replaceAll("\n", lineEnd)}`,
  );
}
