import { describeCall, describeFailure, isObject, parseJson, readBlocks, readLabel, readText } from "./content.js";
import type { RawTurn, Reading, TranscriptFormat } from "./format.js";
import type { JsonObject } from "./record-splitter.js";

const ROLES = new Map<string, RawTurn["role"]>([
  ...["user", "human"].map((name) => [name, "user"] as const),
  ...["assistant", "ai", "model", "bot", "agent", "gpt"].map((name) => [name, "assistant"] as const),
  ...["tool", "function", "tool_result", "observation"].map((name) => [name, "tool"] as const),
]);
const INSTRUCTION_ROLES = ["system", "developer"];

/** `{role, content, id?, name?, timestamp?, session?}` records, also as the `messages` of a chat request. */
export const plain: TranscriptFormat = {
  name: "plain",
  recognises: (record) => typeof withPlainKeys(record).role === "string" || Array.isArray(record.messages),
  createReader: () => ({ read: readRecord }),
};

function readRecord(record: JsonObject): Reading[] {
  const fields = withPlainKeys(record);
  if (fields.role !== undefined || !Array.isArray(fields.messages)) return readMessage(fields, undefined);
  const session = readSession(fields) ?? readLabel(fields.id);
  return fields.messages.flatMap((message) => readMessage(isObject(message) ? withPlainKeys(message) : {}, session));
}

function readMessage(fields: JsonObject, outerSession: string | undefined): Reading[] {
  const roleName = readLabel(fields.role)?.toLowerCase() ?? "";
  const role = ROLES.get(roleName);
  if (INSTRUCTION_ROLES.includes(roleName)) return [{ skipped: "a system prompt" }];
  if (role === undefined) return [{ skipped: 'no "role" of user, assistant or tool' }];

  const content = fields.content ?? fields.text ?? fields.parts;
  const id = readLabel(fields.id);
  const session = readSession(fields) ?? outerSession;
  const { timestamp } = fields;
  const notes = readToolNotes(content, fields.tool_calls).map(
    (text, index): RawTurn => ({ session, timestamp, role: "tool", text, id: id && `${id}.${index + 1}` }),
  );
  const text = readText(content);
  if (text.trim() !== "") return [{ session, timestamp, role, text, id, name: readLabel(fields.name) }, ...notes];
  return notes.length > 0 ? notes : [{ skipped: 'no text in "content"' }];
}

/** Tool use as the two common chat APIs record it. */
function readToolNotes(content: unknown, toolCalls: unknown): string[] {
  const functions = readBlocks(toolCalls, "function").map((call) => call.function);
  const failures = readBlocks(content, "tool_result").filter((result) => result.is_error === true);
  return [
    ...readBlocks(content, "tool_use").map((call) => describeCall(call.name, call.input)),
    ...functions.filter(isObject).map((call) => describeCall(call.name, parseJson(call.arguments))),
    ...failures.map((result) => describeFailure(undefined, result.content)),
  ];
}

function readSession(fields: JsonObject): string | undefined {
  return readLabel(fields.session ?? fields.session_id ?? fields.sessionid);
}

/** Exports from spreadsheets and other languages capitalise their keys. */
function withPlainKeys(record: JsonObject): JsonObject {
  if (record.role !== undefined && record.content !== undefined && record.sessionId === undefined) return record;
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key.trim().toLowerCase(), value]));
}
