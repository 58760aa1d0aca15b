import { createScanner, getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { detectLineEnd, toLf } from "../../text/encoding.js";
import { nestsTooDeeply, TOO_DEEP } from "../../text/limits.js";
import { positionAt } from "../../text/lines.js";
import { type ConnectPlan, unusableSettings } from "./plan.js";

export type JsonPath = ReadonlyArray<string | number>;

export function editJson(plan: ConnectPlan, path: string, change: (settings: JsonSettings) => void): void {
  plan.edit(path, (text) => {
    const settings = new JsonSettings(path, text, plan.receipt.wasEmpty);
    change(settings);
    return settings.text;
  });
}

/** A host's JSON settings file, comments and trailing commas allowed. */
export class JsonSettings {
  /** `originals` notes each object or array that was empty before we filled it, so that it is not taken for ours. */
  constructor(
    private readonly name: string,
    public text: string,
    private readonly originals: Record<string, string>,
  ) {
    if (nestsTooDeeply(text)) throw this.#fault(0, `The file ${TOO_DEEP}`);
    this.#find([]);
  }

  get(path: JsonPath): unknown {
    const node = this.#find(path);
    return node && getNodeValue(node);
  }

  set(path: JsonPath, value: unknown): void {
    const node = this.#find(path);
    if (!node) this.#insert(path.slice(0, -1), String(path.at(-1)), value);
    else if (JSON.stringify(getNodeValue(node)) !== JSON.stringify(value)) {
      this.text = replaceNode(this.text, node, JSON.stringify(value));
    }
  }

  push(path: JsonPath, value: unknown): void {
    this.#insert(path, undefined, value);
  }

  /** Also removes what this leaves empty, unless it was there before us. */
  remove(path: JsonPath): void {
    const node = this.#find(path);
    if (!node) return;
    if (path.length === 0) {
      this.text = this.text.slice(0, node.offset) + this.text.slice(node.offset + node.length).replace(/^\r?\n/, "");
      return;
    }
    this.text = cutNode(this.text, node);
    const parentPath = path.slice(0, -1);
    const parent = this.#find(parentPath);
    if (!parent || innerText(this.text, parent).trim() !== "") return;
    const original = this.originals[this.#keyOf(parentPath)];
    delete this.originals[this.#keyOf(parentPath)];
    if (original === undefined) {
      this.remove(parentPath);
    } else {
      const space = original.replace(/[^ \t\n]/g, "").replaceAll("\n", detectLineEnd(this.text));
      this.text = replaceNode(this.text, parent, parent.type === "array" ? `[${space}]` : `{${space}}`);
    }
  }

  #insert(path: JsonPath, key: string | undefined, value: unknown): void {
    const parent = this.#find(path);
    const filled = key === undefined ? [value] : { [key]: value };
    const expected = key === undefined ? "array" : "object";
    if (parent && parent.type !== expected) {
      throw this.#fault(parent.offset, `"${path.join(".")}" must be an ${expected}, but its type is ${parent.type}`);
    }
    if (parent) {
      const inner = innerText(this.text, parent);
      if (inner.trim() === "") this.originals[this.#keyOf(path)] = toLf(inner);
      this.text = insertLast(this.text, parent, key, value);
    } else if (path.length > 0) this.set(path, filled);
    else this.text += `${JSON.stringify(filled, undefined, 2)}\n`.replaceAll("\n", detectLineEnd(this.text));
  }

  #find(path: JsonPath): Node | undefined {
    if (this.text.trim() === "") return undefined;
    const errors: ParseError[] = [];
    const top = parseTree(this.text, errors, { allowTrailingComma: true });
    if (errors[0])
      throw this.#fault(errors[0].offset, `This is not valid JSON (${printParseErrorCode(errors[0].error)})`);
    if (top?.type !== "object") throw this.#fault(0, "The settings must be one JSON object");
    return path.reduce(childOf, top as Node | undefined);
  }

  #keyOf(path: JsonPath): string {
    return `${this.name}#${path.join("/")}`;
  }

  #fault(offset: number, cause: string): Error {
    return unusableSettings(`${this.name}:${positionAt(this.text, offset).line}`, cause);
  }
}

function childOf(node: Node | undefined, step: string | number): Node | undefined {
  if (typeof step === "number") return node?.children?.[step];
  // Of two equal keys, hosts read the last.
  const member =
    node?.type === "object" ? node.children?.findLast(({ children }) => children?.[0]?.value === step) : undefined;
  return member?.children?.[1];
}

// Edits that touch only the bytes they must, so that a cut is the exact reverse of an insertion.
// jsonc-parser's own `modify` reformats the neighbouring lines.

/** Adds a last item to an array or, given a key, a last member to an object, laid out as the file is. */
function insertLast(text: string, parent: Node, key: string | undefined, value: unknown): string {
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
function cutNode(text: string, value: Node): string {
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

function replaceNode(text: string, node: Node, replacement: string): string {
  return splice(text, node.offset, endOf(node), replacement);
}

/** What stands between the brackets. */
function innerText(text: string, node: Node): string {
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
