import { describeCall, describeFailure, isObject, parseJson, readLabel, readText } from "../transcripts/content.js";
import {
  FROM_SUBAGENT,
  type RawTurn,
  type Reading,
  type RecordReader,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import { OpenCalls } from "../transcripts/open-calls.js";
import type { JsonObject } from "../transcripts/record-splitter.js";

const EVENT_TYPE = /^(?:(?:session|user|assistant|tool|system|hook|subagent|skill|permission)\.\w+|abort)$/;

/** Copilot CLI's `events.jsonl`. Unverified: written from others' descriptions, with no file from the client itself. */
export const format: TranscriptFormat = {
  name: "Copilot CLI",
  recognises: isEvent,
  createReader: () => new CopilotReader(),
};

class CopilotReader implements RecordReader {
  #calls = new OpenCalls();
  #session: string | undefined;

  read(record: JsonObject): Reading[] {
    if (!isEvent(record)) return [UNKNOWN_TYPE];
    const { type, data, timestamp } = record;
    if (type === "session.start") this.#session ??= readLabel(data.sessionId);
    const turn = this.#readEvent(type, data);
    if (!turn) return [];
    if (record.agentId || data.parentToolCallId) return [FROM_SUBAGENT];
    return [{ ...turn, id: readLabel(record.id), session: this.#session, timestamp }];
  }

  #readEvent(type: unknown, data: JsonObject): RawTurn | undefined {
    switch (type) {
      case "user.message":
        // Skills and other agents write as the user too, and name themselves as the source.
        return (data.source ?? "user") === "user" ? { role: "user", text: readText(data.content) } : undefined;
      case "assistant.message":
        return { role: "assistant", text: readText(data.content) };
      case "tool.execution_start":
        this.#calls.open(data.toolCallId, data.toolName);
        return { role: "tool", text: describeCall(data.toolName, parseJson(data.arguments)) };
      case "tool.execution_complete": {
        const text = describeFailure(
          this.#calls.close(data.toolCallId),
          isObject(data.error) ? data.error.message : data.error,
        );
        return data.success === false ? { role: "tool", text } : undefined;
      }
      default:
        return undefined;
    }
  }
}

function isEvent(record: JsonObject): record is JsonObject & { data: JsonObject } {
  return EVENT_TYPE.test(readLabel(record.type) ?? "") && isObject(record.data);
}
