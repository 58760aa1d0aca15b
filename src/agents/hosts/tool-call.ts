import { isAbsolute, join } from "node:path";
import { openingFolder } from "../../text/shell.js";
import type { FileEdit, ToolCall } from "../session/event.js";
import type { Payload } from "./host.js";
import { textIn } from "./host.js";

// Hosts name their tools and fields differently, but in few shapes, and rename them between releases.

const SHELL_TOOL = /bash|shell|terminal/i;
const READ_TOOL = /^(?:read|view)(?:_?file)?$/i;
const EDIT_TOOL = /edit|write|create(?:_file)?$|replace|patch|delete/i;
const PATH_FIELDS = ["file_path", "filePath", "absolute_path", "notebook_path", "path"];
const BEFORE_FIELDS = ["old_string", "oldString", "old_str"];
const AFTER_FIELDS = ["new_string", "newString", "new_str", "new_source", "content", "contents", "file_text", "code"];
const EVERYWHERE_FIELDS = ["replace_all", "replaceAll", "allow_multiple"];
const FOLDER_FIELDS = ["workdir", "dir_path", "directory"];
const PATCH_HEADER = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/;

/** Undefined for a tool that neither runs a command nor touches a file. */
export function readToolCall(payload: Payload): ToolCall | undefined {
  const name = textIn(payload, "tool_name", "toolName") ?? "";
  if (/^mcp[_:]/i.test(name)) return undefined;
  const input = toFields(payload.tool_input ?? payload.toolArgs);
  const text = textIn(input, "command", "cmd", "input", "patch", "patchText");
  if (SHELL_TOOL.test(name)) return text === undefined ? undefined : readShellCall(text, input);
  const patched = /patch/i.test(name) ? readPatch(text ?? "") : [];
  if (patched.length > 0) return { edits: patched };
  const path = textIn(input, ...PATH_FIELDS);
  if (READ_TOOL.test(name)) return path === undefined ? undefined : { read: [path] };
  if (!EDIT_TOOL.test(name)) return undefined;
  const parts = [input.edits, input.replacements].find(Array.isArray) ?? [input];
  const edits = parts.map(toFields).flatMap((part): FileEdit[] => {
    const file = textIn(part, ...PATH_FIELDS) ?? path;
    const [before, after = ""] = [BEFORE_FIELDS, AFTER_FIELDS].map((names) => textIn(part, ...names));
    const isEverywhere = EVERYWHERE_FIELDS.some((field) => part[field] === true);
    return file ? [{ path: file, before, after, isEverywhere }] : [];
  });
  return edits.length > 0 ? { edits } : undefined;
}

/** Codex also takes a patch as a shell command. */
function readShellCall(command: string, input: Payload): ToolCall {
  const edits = /(?:^|[;&])\s*apply_?patch\b/m.test(command) ? readPatch(command) : [];
  const locate = (path: string): string => (isAbsolute(path) ? path : join(openingFolder(command), path));
  return {
    command,
    folder: textIn(input, ...FOLDER_FIELDS),
    edits: edits.map((edit) => ({ ...edit, path: locate(edit.path) })),
  };
}

/** Some hosts send the arguments as JSON text, and a patch as bare text. */
function toFields(value: unknown): Payload {
  if (typeof value !== "string") return typeof value === "object" && value !== null ? (value as Payload) : {};
  try {
    return value.startsWith("{") ? JSON.parse(value) : { input: value };
  } catch {
    return { input: value };
  }
}

/** The `apply_patch` format: a header for each file, then its lines after `+`, `-` or a space. */
export function readPatch(patch: string): FileEdit[] {
  const edits: Array<{ path: string; before: string[]; after: string[] }> = [];
  for (const line of patch.split(/\r?\n/)) {
    const path = PATCH_HEADER.exec(line)?.[1]?.trim();
    if (path) edits.push({ path, before: [], after: [] });
    if (/^[- ]/.test(line)) edits.at(-1)?.before.push(line.slice(1));
    if (/^[+ ]/.test(line)) edits.at(-1)?.after.push(line.slice(1));
  }
  return edits.map(({ path, before, after }) => ({ path, before: before.join("\n"), after: after.join("\n") }));
}
