// Edits that touch only the bytes they must, so that a cut is the exact reverse of an insertion.
// jsonc-parser's own `modify` reformats the neighbouring lines.
import { createScanner, type Node } from "jsonc-parser";
import { detectLineEnd } from "../../text/encoding.js";

/** Adds a last item to an array or, given a key, a last member to an object, laid out as the file is. */
export function insertLast(text: string, parent: Node, key: string | undefined, value: unknown): string {
  const close = endOf(parent) - 1;
  const end = text.slice(0, close).trimEnd().length;
  const last = parent.children?.at(-1);
  const isBlank = end === parent.offset + 1;
  const spansLines = isBlank ? !parent.parent || text.trim().includes("\n") : innerText(text, parent).includes("\n");

  const lineEnd = detectLineEnd(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, parent.offset);
  const isOnOwnLine = last && text.slice(parent.offset, last.offset).includes("\n");
  const newLine = lineEnd + (isOnOwnLine ? indentAt(text, last.offset) : outer + step);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const entry = spansLines
    ? `\n${label}${JSON.stringify(value, undefined, step)}`.replaceAll("\n", newLine)
    : `${last ? " " : ""}${label}${JSON.stringify(value)}`;

  if (isBlank) return text.slice(0, end) + entry + (spansLines ? lineEnd + outer : "") + text.slice(close);
  if (!last) return splice(text, end, end, entry);
  if (commaAfter(text, last) !== undefined) return splice(text, end, end, `${entry},`);
  return splice(splice(text, end, end, entry), endOf(last), endOf(last), ",");
}

/** Takes a value out of its array or object, with its key, its comma and the space before it. */
export function cutNode(text: string, value: Node): string {
  const node = value.parent?.type === "property" ? value.parent : value;
  const start = text.slice(0, node.offset).trimEnd().length;
  const ownComma = commaAfter(text, node);
  if (ownComma !== undefined) return splice(splice(text, ownComma, ownComma + 1, ""), start, endOf(node), "");
  const siblings = node.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(node) - 1];
  const comma = previous && commaAfter(text, previous);
  const without = splice(text, start, endOf(node), "");
  return comma === undefined ? without : splice(without, comma, comma + 1, "");
}

export function replaceNode(text: string, node: Node, replacement: string): string {
  return splice(text, node.offset, endOf(node), replacement);
}

/** What stands between the brackets. */
export function innerText(text: string, node: Node): string {
  return text.slice(node.offset + 1, endOf(node) - 1);
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
