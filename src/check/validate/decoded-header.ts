import type { Hazard } from "../../safety/hazard.js";
import type { MemoryFile } from "../../store/memory-file.js";
import type { YamlValue } from "../../store/yaml/simple.js";
import type { FieldPath, Problem } from "./rule.js";

type Find = (text: string) => Hazard[];

/** The header as an agent gets it: each name and value, with escapes and folded lines resolved. */
interface DecodedHeader {
  text: string;
  fields: Array<{ at: FieldPath; end: number }>;
}

// An escape, a doubled quote, a block, an alias, or a value that goes on in the next line.
const MAY_DIFFER = /\\|''|[:-] [>|*]|\n[ \t]+[^\s-]|\n[ \t]+-\S/;
// The rules ask about one file after the other.
let latest: { fields: object; header: DecodedHeader | null } | undefined;

/** What `find` sees in a file's text, and in its header once decoded, as a rule's problems. */
export function findInContent(file: MemoryFile, find: Find, describe: (kind: string) => string): Problem[] {
  const plain = find(file.text);
  if (plain.length === 0 && decodeHeader(file) === null) return [];
  const messages = new Map([...new Set(plain.map(({ kind }) => kind))].map((kind) => [kind, describe(kind)]));
  return [
    ...plain.map(({ kind, start }) => ({ at: start, message: messages.get(kind) as string })),
    ...findInDecodedHeader(file, find, plain).map(({ kind, at }) => ({ at, message: describe(kind) })),
  ];
}

/** What only decoding the header reveals. `plain` is what was found in the text as it stands. */
export function findInDecodedHeader(
  file: MemoryFile,
  find: Find,
  plain: readonly Hazard[],
): Array<{ kind: string; at: FieldPath }> {
  const header = decodeHeader(file);
  if (header === null) return [];
  const keyOf = (text: string, { start, end }: Hazard): string =>
    text.slice(start, end).replace(/\s+/g, " ").replaceAll("\\\\", "\\");
  const inHeader = plain.filter(({ start }) => start < file.frontmatter.bodyStart);
  const known = new Set(inHeader.map((hazard) => keyOf(file.text, hazard)));
  const revealed = find(header.text).filter((hazard) => !known.has(keyOf(header.text, hazard)));
  let index = 0;
  return revealed
    .sort((a, b) => a.start - b.start)
    .map(({ kind, start }) => {
      while ((header.fields[index]?.end ?? Number.POSITIVE_INFINITY) <= start) index++;
      return { kind, at: header.fields[index]?.at ?? [] };
    });
}

function decodeHeader({ text, frontmatter, fields }: MemoryFile): DecodedHeader | null {
  if (frontmatter.kind !== "closed" || fields === undefined) return null;
  if (latest?.fields !== fields) {
    const mayDiffer = MAY_DIFFER.test(text.slice(frontmatter.headerStart, frontmatter.headerEnd));
    latest = { fields, header: mayDiffer ? { text: "", fields: [] } : null };
    if (latest.header) appendValue(latest.header, fields, []);
  }
  return latest.header;
}

function appendValue(header: DecodedHeader, value: YamlValue, at: FieldPath): void {
  const name = at.at(-1);
  // The name stays beside the value, since `password:` is what marks a secret.
  if (typeof name === "string") header.text += `${name}: `;
  header.text += typeof value === "string" ? `${value}\n` : "\n";
  header.fields.push({ at, end: header.text.length });
  if (typeof value === "string") return;
  for (const [key, item] of Array.isArray(value) ? value.entries() : Object.entries(value))
    appendValue(header, item, [...at, key]);
}
