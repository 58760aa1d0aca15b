import { isAbsolute, join } from "node:path";
import type { Agent } from "../store/layout.js";
import { blockPattern } from "../text/marked-block.js";
import { openingFolder, toShellWord } from "../text/shell.js";
import type { FileEdit, SessionEvent, ToolCall } from "./event.js";
import type { TranscriptFormat } from "./transcripts/format.js";
import type { ProjectFolders, Survey } from "./transcripts/survey.js";

export type Payload = Record<string, unknown>;

/** What differs between agent hosts. */
export interface Host {
  agent: Agent;
  /** What shows that it is in use: files in the project, or programs on the `PATH`. */
  signs: { files: string[]; programs: string[] };
  /** Some hosts also run the hooks of others, so only the payload tells who is calling. */
  recognises(payload: Payload): boolean;
  /** Undefined for an event that memrepo has no use for. */
  eventKind(payload: Payload): SessionEvent["kind"] | undefined;
  /** The one object that makes this host add context. An extra key makes Codex drop it all. */
  inject(context: string, payload: Payload): object;
  /** The object that makes this host refuse a tool call. There is none for allowing one, so its own prompts stay. */
  refuse(reason: string, payload: Payload): object;
  /** The object that makes this host take one more turn, if it can. */
  sendBack?(reason: string, payload: Payload): object;
  /** It shows `systemMessage` to the user, and keeps it from the model. */
  showsNotices?: boolean;
  /** It takes context only after a tool has run. */
  defersToolContext?: boolean;
  /** It cannot take context at the start, so that comes with the first prompt. */
  defersStart?: boolean;
  /** It runs start and prompt hooks all at once, so a start may come after the first prompt. */
  racesAtStart?: boolean;
  /** After its start, a subagent is a session of its own, under the subagent's id. */
  subagentIsSession?: boolean;
  /** It runs Claude Code's hooks beside its own. */
  firesTwice?: boolean;
  /** Whether the caller is a form of this host that its row of `PROVEN_LOADS` does not cover. */
  isUntried?(payload: Payload): boolean;
  /** Its transcript lasts only while the hook runs, so no worker can take over. */
  collectsInPlace?: boolean;
  /** It loads on first use, since a hook seldom needs it. A host whose plugin writes plain turns has none. */
  sessions?(): Promise<HostSessions>;
  connection: Connection;
  ruleFiles: RuleFiles;
}

/** The instruction files that a host reads by itself. Paths are relative to the project. */
export interface RuleFiles {
  /** What it reads in every session, and in a folder that it works in. Of an inner list, only the first that exists. */
  reads: Array<string | string[]>;
  /** It follows `@path` in those. */
  followsImports?: boolean;
  /** The folders of the rule files that it reads. */
  folders?: string[];
  /** Where `export` puts what AGENTS.md does not give it. */
  own?: string;
  /** How `export` names and opens a rule file. With no globs, the file holds always. */
  scoped?: { path(name: string): string; header(globs: readonly string[]): string[] };
}

/** What a host keeps in the user's home. */
export interface HostSessions {
  format: TranscriptFormat;
  /** Adds this project's transcripts to the survey, and returns where it looked. */
  findSessions(survey: Survey): Promise<string[]>;
  /** For a host whose last event does not say where the transcript is. */
  findTranscript?(session: string): string | undefined;
  /** Both are for a host that has a memory of its own. */
  findHome?(): string;
  findNativeMemory?(project: ProjectFolders): NativeMemory[];
}

export interface NativeMemory {
  path: string;
  /** Why it cannot be taken without asking. */
  doubt?: string;
}

/** What `connect` writes for a host. Paths are relative to the project. */
export interface Connection {
  hooksFile: string;
  /** A hooks file that the host expects to stay out of git. */
  localHooksFile?: string;
  /** Each event to hook, with its timeout in the host's own key and unit, and the tools that it is for. */
  events: Record<string, { matcher?: string; timeout?: number; timeoutSec?: number }>;
  /** What every hook needs besides its command. */
  handler?: object;
  /** `grouped`: an event lists groups of hooks. `flat`: it lists the hooks, and the file has a version. `plugin`: the file is a script. */
  layout: "grouped" | "flat" | "plugin";
  /** A plugin adds the server by itself. */
  mcpFile?: string;
  /** What the MCP entry needs besides its command. */
  server?: object;
  skillsFolder: string;
  /** What each user must do before the host runs any of this. */
  trust: string[];
}

const COMMON_EVENTS: Record<string, SessionEvent["kind"]> = {
  sessionstart: "start",
  userpromptsubmit: "prompt",
  pretooluse: "before-tool",
  subagentstart: "subagent",
  stop: "stop",
  precompact: "stop",
  sessionend: "end",
};

/** `extra` has the host's own event names, in lower case. */
export function kindByName(
  payload: Payload,
  extra: Record<string, SessionEvent["kind"] | undefined> = {},
): SessionEvent["kind"] | undefined {
  const kinds = new Map(Object.entries({ ...COMMON_EVENTS, ...extra }));
  return kinds.get(eventName(payload).toLowerCase());
}

export function eventName(payload: Payload): string {
  return textIn(payload, "hook_event_name", "hookEventName") ?? "";
}

export function injectAsHookOutput(additionalContext: string, payload: Payload): object {
  return { hookSpecificOutput: { hookEventName: eventName(payload), additionalContext } };
}

export function refuseAsHookOutput(permissionDecisionReason: string, payload: Payload): object {
  return {
    hookSpecificOutput: { hookEventName: eventName(payload), permissionDecision: "deny", permissionDecisionReason },
  };
}

/** The first of these fields that holds text. */
export function textIn(payload: Payload, ...names: string[]): string | undefined {
  return names.map((name) => payload[name]).find((value): value is string => typeof value === "string" && value !== "");
}

/** What `export` puts around its block in a host's instruction file. The first line goes on with a notice. */
export const EXPORT_BEGIN = "<!-- memrepo:export:begin";
export const EXPORT_END = "<!-- memrepo:export:end -->";
export const EXPORT_BLOCK = blockPattern({ begin: EXPORT_BEGIN, end: EXPORT_END });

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

/** Undefined for a tool that runs no command, touches no file and starts no subagent of Gemini CLI. */
export function readToolCall(payload: Payload): ToolCall | undefined {
  const name = textIn(payload, "tool_name", "toolName") ?? "";
  if (/^mcp[_:]/i.test(name)) return undefined;
  if (name === "invoke_agent") return { isDelegation: true };
  const input = toFields(payload.tool_input ?? payload.toolArgs);
  const text = textIn(input, "command", "cmd", "input", "patch", "patchText");
  if (SHELL_TOOL.test(name)) return readShellCall(name, text, input);
  // Copilot reports its patch tool to Claude Code's hooks as `Edit`.
  const patched = EDIT_TOOL.test(name) ? readPatch(text ?? "") : [];
  if (patched.length > 0) return { edits: patched };
  const path = textIn(input, ...PATH_FIELDS);
  if (READ_TOOL.test(name) || (text === "view" && EDIT_TOOL.test(name)))
    return path === undefined ? undefined : { read: [path] };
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
function readShellCall(name: string, line: string | undefined, input: Payload): ToolCall | undefined {
  const command = Array.isArray(input.command) ? input.command.map(String).map(toShellWord).join(" ") : line;
  if (command === undefined) return undefined;
  const edits = /(?:^|[;&"'])\s*apply_?patch\b/m.test(command) ? readPatch(command) : [];
  const locate = (path: string): string => (isAbsolute(path) ? path : join(openingFolder(command), path));
  return {
    command,
    isPowerShell: /powershell/i.test(name) || (process.platform === "win32" && !/bash/i.test(name)),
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
    // Each hunk is an edit of its own, so that it can be found in the file.
    const last = edits.at(-1);
    const path = line.startsWith("@@") && last?.after.length ? last.path : PATCH_HEADER.exec(line)?.[1]?.trim();
    if (path) edits.push({ path, before: [], after: [] });
    if (/^[- ]/.test(line)) edits.at(-1)?.before.push(line.slice(1));
    if (/^[+ ]/.test(line)) edits.at(-1)?.after.push(line.slice(1));
  }
  return edits.map(({ path, before, after }) => ({ path, before: before.join("\n"), after: after.join("\n") }));
}
