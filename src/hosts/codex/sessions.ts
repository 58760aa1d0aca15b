import { join } from "node:path";
import { count } from "../../text/lines.js";
import type { NativeMemory } from "../host.js";
import {
  describeCall,
  describeFailure,
  FROM_SUBAGENT,
  HeldTurns,
  isObject,
  OpenCalls,
  parseJson,
  type RawTurn,
  type Reading,
  type RecordReader,
  readLabel,
  readText,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import type { JsonObject } from "../transcripts/input.js";
import { hostFolder, JSON_LINES, type Survey } from "../transcripts/survey.js";

const RECORD_TYPES = new Set<unknown>([
  ...["session_meta", "event_msg", "response_item"],
  ...["turn_context", "world_state", "token_usage_record", "compacted"],
]);
/** Older versions name the event, newer ones the completed item. */
const SPEAKERS = new Map<unknown, RawTurn["role"]>([
  ["user_message", "user"],
  ["UserMessage", "user"],
  ["agent_message", "assistant"],
  ["AgentMessage", "assistant"],
]);
const MACHINE_TAG =
  /environment_context|hook_prompt|turn_aborted|user_shell_command|subagent_notification|skill|user_action|recommended_plugins/;
const MACHINE_TEXT = new RegExp(`^\\s*(?:<(?:${MACHINE_TAG.source})[ >]|# AGENTS\\.md instructions)`);
/** An editor puts its own preamble, such as the open files and the selection, before this heading. */
const REQUEST_HEADING = /^(?:#+ )?My request for Codex:|^## My request:/m;
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)$/m;
const OUTPUT_HEADING = /^Output:\n?/m;
const PATCHED_FILE = /^\*{3} (?:Add|Update|Delete) File: (.+)/m;
const PROMPT_KEY = "prompt ";

export const format: TranscriptFormat = {
  name: "Codex",
  recognises: (record) => RECORD_TYPES.has(record.type) && isObject(record.payload),
  createReader: () => new CodexReader(),
};

/** Whether a session's header says that another model, not a person, writes its prompts. */
export function isCodexSubagent({ source }: JsonObject): boolean {
  return isObject(source) && source.custom === undefined;
}

/** Every message is stored twice. Words come from the events, which carry no injected context. */
class CodexReader implements RecordReader {
  readonly held = new HeldTurns();
  #calls = new OpenCalls();
  #header: JsonObject | undefined;
  /** Numbers the turns. Undone ones count too, so that an id stays as the file grows. */
  #records = 0;

  read({ type, payload, timestamp }: JsonObject, line: number): Reading[] {
    const id = String(++this.#records);
    if (!RECORD_TYPES.has(type) || !isObject(payload)) return [UNKNOWN_TYPE];
    // A fork repeats its parent's header after its own.
    if (type === "session_meta") this.#header ??= payload;
    if (type === "event_msg" && payload.type === "thread_rolled_back")
      return this.#rollBack(Number(readLabel(payload.num_turns)));

    const turn = type === "event_msg" ? readEvent(payload) : type === "response_item" && this.#readTool(payload);
    if (!turn) return [];
    if (this.#header && isCodexSubagent(this.#header)) return [FROM_SUBAGENT];
    const key = turn.role === "user" ? PROMPT_KEY + id : id;
    const [session, forkOf] = [this.#header?.id, this.#header?.forked_from_id].map(readLabel);
    return this.held.put(key, [{ ...turn, id, timestamp, session, forkOf }], line);
  }

  #rollBack(prompts: number): Reading[] {
    if (prompts === 0) return [];
    const keys = this.held.keys.filter((key) => key.startsWith(PROMPT_KEY));
    return this.held.undoFrom(keys[Math.max(0, keys.length - prompts)]);
  }

  #readTool({ type, name, call_id: call, ...fields }: JsonObject): RawTurn | undefined {
    if (type === "function_call" || type === "custom_tool_call") {
      this.#calls.open(call, name);
      const input = parseJson(fields.arguments) ?? { path: PATCHED_FILE.exec(readText(fields.input))?.[1] };
      return { role: "tool", text: describeCall(name, input) };
    }
    if (type !== "function_call_output" && type !== "custom_tool_call_output") return undefined;
    const tool = this.#calls.close(call);
    const failure = readFailure(readText(fields.output));
    return failure === undefined ? undefined : { role: "tool", text: describeFailure(tool, failure) };
  }
}

function readEvent(payload: JsonObject): RawTurn | undefined {
  const message = payload.type === "item_completed" && isObject(payload.item) ? payload.item : payload;
  const role = SPEAKERS.get(message.type);
  if (role === undefined) return undefined;
  const text = readText(message.message ?? message.content);
  if (role === "assistant") return { role, text };
  return MACHINE_TEXT.test(text) ? undefined : { role, text: readCodexPrompt(text) };
}

/** What the user typed of a message that Codex sent in their name. */
export function readCodexPrompt(text: string): string {
  return MACHINE_TEXT.test(text) ? "" : (text.split(REQUEST_HEADING).at(-1) ?? "");
}

/** What a failed command printed. The exit code is in a few lines above the output, or in JSON around it. */
function readFailure(result: string): string | undefined {
  const wrapped = result.startsWith('{"output"') ? parseJson(result) : undefined;
  if (isObject(wrapped) && isObject(wrapped.metadata))
    return wrapped.metadata.exit_code ? readText(wrapped.output) : undefined;
  const heading = OUTPUT_HEADING.exec(result);
  const code = heading && EXIT_CODE.exec(result.slice(0, heading.index))?.[1];
  if (!code || code === "0") return undefined;
  return result.slice(heading.index + heading[0].length).trim() || `exit code ${code}`;
}

/** Year, month and day. */
const CODEX_DEPTH = 3;

export function findHome(): string {
  return hostFolder(".codex", "CODEX_HOME");
}

export function findNativeMemory(): NativeMemory[] {
  return [{ path: join(findHome(), "memories", "MEMORY.md") }];
}

export async function findSessions(survey: Survey): Promise<string[]> {
  const places = ["sessions", "archived_sessions"].map((name) => join(findHome(), name));
  const listBelow = (folder: string, depth: number): string[] => [
    ...survey.listFiles(folder, /\.jsonl(?:\.zst)?$/),
    ...(depth > 0 ? survey.listFolders(folder) : []).flatMap((name) => listBelow(join(folder, name), depth - 1)),
  ];
  const found = places.flatMap((place) => listBelow(place, CODEX_DEPTH));
  const readable = found.filter((file) => JSON_LINES.test(file));
  for (const file of readable) {
    await survey.consider(file, ({ payload }) =>
      isObject(payload) && payload.cwd ? survey.project.includes(payload.cwd) && !isCodexSubagent(payload) : undefined,
    );
  }
  if (found.length > readable.length) {
    const compressed = count(found.length - readable.length, "compressed session");
    survey.warnings.push(`Left out ${compressed} (.jsonl.zst). Read one with: zstd -dc <file> | memrepo capture -`);
  }
  return places;
}
