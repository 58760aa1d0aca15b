import type { JsonObject } from "./record-splitter.js";

const TEXT_BLOCK = /^(?:(?:input_|output_)?text)?$/i;
const TELLING_ARGUMENTS = ["command", "cmd", "file_path", "path", "pattern", "url", "query", "description"];

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An id or a name, which people also write as a number. */
export function readLabel(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

/** A value that may be given as JSON text. Undefined if that text is not JSON. */
export function parseJson(json: unknown): unknown {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return undefined;
  }
}

export function readObjects(content: unknown): JsonObject[] {
  return asList(content).filter(isObject);
}

export function readBlocks(content: unknown, type: string): JsonObject[] {
  return readObjects(content).filter((block) => block.type === type);
}

/** The words of a message, given as a string or as blocks. Thinking, images and tool results are not among them. */
export function readTexts(content: unknown): string[] {
  return asList(content).flatMap((block) => {
    if (typeof block === "string" || typeof block === "number") return String(block);
    if (!isObject(block) || typeof block.text !== "string" || block.thought === true) return [];
    return TEXT_BLOCK.test(readLabel(block.type) ?? "") ? block.text : [];
  });
}

export function readText(content: unknown): string {
  return readTexts(content).join("\n");
}

/** `Bash: pnpm test`: the tool and the one argument that says most about the call. */
export function describeCall(tool: unknown, input: unknown): string {
  const name = readLabel(tool) ?? "Tool";
  const argument =
    isObject(input) && TELLING_ARGUMENTS.map((key) => readTexts(input[key]).join(" ").trim()).find(Boolean);
  return argument ? `${name}: ${argument}` : name;
}

export function describeFailure(tool: string | undefined, output: unknown): string {
  return `${tool ?? "Tool"} failed: ${readText(output)}`;
}

function asList(content: unknown): unknown[] {
  return Array.isArray(content) ? content : [content];
}
