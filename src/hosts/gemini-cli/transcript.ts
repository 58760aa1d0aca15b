import {
  describeCall,
  describeFailure,
  isObject,
  readLabel,
  readObjects,
  readText,
  readTexts,
} from "../transcripts/content.js";
import {
  FROM_SUBAGENT,
  type RawTurn,
  type Reading,
  type RecordReader,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import { HeldTurns } from "../transcripts/held-turns.js";
import { stripInjected } from "../transcripts/injected.js";
import type { JsonObject } from "../transcripts/record-splitter.js";

const NOTICES: readonly unknown[] = ["info", "error", "warning"];
const MACHINE_TEXT = /^(?:<(?:session_context|state_snapshot)>|System: Please continue\.$)/;
/** The files that a prompt names with `@` follow this line. */
const ATTACHMENTS = /^--- Content from referenced files ---$/m;

export const format: TranscriptFormat = {
  name: "Gemini CLI",
  recognises: (record) =>
    record.role === undefined && (isHeader(record) || isObject(record.$set) || record.type === "gemini"),
  createReader: () => new GeminiReader(),
};

/** Replays the operation log. The older single object is a header that holds all its messages. */
class GeminiReader implements RecordReader {
  readonly held = new HeldTurns();
  #session: string | undefined;
  #isSubagent = false;
  #unnamed = 0;

  read(record: JsonObject, line: number): Reading[] {
    if (record.$rewindTo !== undefined) return this.held.undoFrom(readLabel(record.$rewindTo));
    // A patch tidies what the model is sent. On resume its `removeIds` wrongly lists real prompts, so it is not applied.
    if (record.$patch !== undefined) return [];
    if (isHeader(record)) {
      this.#session = readLabel(record.sessionId);
      this.#isSubagent = record.kind === "subagent";
    }
    const fields = isHeader(record) ? record : record.$set;
    // A new list replaces the old one when history is compressed, but what it leaves out was still said.
    const messages = isObject(fields) ? readObjects(fields.messages) : [record];
    return messages.flatMap((message) => this.#readMessage(message, line));
  }

  #readMessage(message: JsonObject, line: number): Reading[] {
    const { type, timestamp } = message;
    if (type !== "user" && type !== "gemini" && !NOTICES.includes(type)) return [UNKNOWN_TYPE];
    if (this.#isSubagent) return [FROM_SUBAGENT];
    const id = readLabel(message.id) ?? `unnamed-${++this.#unnamed}`;
    const parts = type === "user" ? readPrompt(message, id) : type === "gemini" ? readReply(message, id) : [];
    const turns = parts.map((part) => ({ ...part, timestamp, session: this.#session }));
    return this.held.put(id, turns, line);
  }
}

function isHeader(record: JsonObject): boolean {
  return record.sessionId !== undefined && record.projectHash !== undefined;
}

/** `displayContent` is what was typed, where `content` has been expanded. */
function readPrompt({ displayContent, content }: JsonObject, id: string): RawTurn[] {
  const parts = readTexts(readText(displayContent) === "" ? content : displayContent).map(stripInjected);
  const [text = ""] = parts.filter(Boolean).join("\n").split(ATTACHMENTS, 1);
  return text === "" || MACHINE_TEXT.test(text) ? [] : [{ role: "user", text, id }];
}

function readReply({ content, toolCalls }: JsonObject, id: string): RawTurn[] {
  const calls = readObjects(toolCalls).map((call, index) => ({ call, callId: `${id}.${index + 1}` }));
  return [
    { role: "assistant", text: readText(content), id },
    ...calls.map(
      ({ call, callId }): RawTurn => ({ role: "tool", text: describeCall(call.name, call.args), id: callId }),
    ),
    ...calls
      .filter(({ call }) => call.status === "error")
      .map(({ call, callId }): RawTurn => ({ role: "tool", text: describeError(call), id: `${callId}.failed` })),
  ];
}

function describeError({ name, result, resultDisplay }: JsonObject): string {
  const errors = readObjects(result)
    .flatMap((part) => readObjects(part.functionResponse))
    .flatMap((reply) => readObjects(reply.response))
    .map((response) => response.error);
  return describeFailure(readLabel(name), readText(errors) || resultDisplay);
}
