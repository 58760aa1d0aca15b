import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  describeCall,
  describeFailure,
  FROM_SUBAGENT,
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
import { hostFolder, type Survey } from "../transcripts/survey.js";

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
        const tool = this.#calls.close(data.toolCallId);
        const text = describeFailure(tool, isObject(data.error) ? data.error.message : data.error);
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

const SESSION_ID = /^[\w-]{1,200}$/;

function copilotSessionsFolder(): string {
  return join(hostFolder(".copilot", "COPILOT_HOME"), "session-state");
}

/** The transcript of a Copilot CLI session, whose end hook gives only the id. Undefined if there is none. */
export function findTranscript(sessionId: string): string | undefined {
  if (!SESSION_ID.test(sessionId)) return undefined;
  const file = join(copilotSessionsFolder(), sessionId, "events.jsonl");
  return existsSync(file) ? file : undefined;
}

export async function findSessions(survey: Survey): Promise<string[]> {
  const sessions = copilotSessionsFolder();
  for (const name of survey.listFolders(sessions)) {
    for (const file of survey.listFiles(join(sessions, name), /^events\.jsonl$/)) {
      await survey.consider(file, ({ data }) =>
        isObject(data) && isObject(data.context) ? survey.project.includes(data.context.cwd) : undefined,
      );
    }
  }
  return [sessions];
}
