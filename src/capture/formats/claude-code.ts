import { stripInjected } from "../injected.js";
import type { JsonObject } from "../record-splitter.js";
import { describeCall, describeFailure, isObject, readBlocks, readLabel, readText, readTexts } from "./content.js";
import {
  FROM_SUBAGENT,
  type RawTurn,
  type Reading,
  type RecordReader,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "./format.js";
import { OpenCalls } from "./open-calls.js";

// Several of these repeat the prompt or whole messages, so only `user` and `assistant` records are ever read.
const BOOKKEEPING = new Set([
  ...["attachment", "system", "queue-operation", "last-prompt", "progress", "summary", "mode", "tools-used"],
  ...["api-request", "api-request-shape", "api-request-route", "api-request-blob", "atis-latch", "cost-state"],
  ...["file-history-snapshot", "custom-title", "ai-title"],
]);
const HOST_KEYS = ["sessionId", "uuid", "leafUuid", "messageId"];
const NOT_SPOKEN_FLAGS = ["isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage"];
const MACHINE_TAG = /command-(?:name|message|args)|(?:local-command|bash)-[a-z]+|task-notification|teammate-message/;
const MACHINE_SENTENCE =
  /\[Request interrupted by user|Caveat: The messages below|This session is being continued from|Base directory for this skill:/;
const MACHINE_TEXT = new RegExp(`^(?:<(?:${MACHINE_TAG.source})[ >]|${MACHINE_SENTENCE.source})`);
const COMMAND_ARGUMENTS = /^(?=<command-)[\s\S]*?<command-args>([\s\S]*)<\/command-args>/;

export const claudeCode: TranscriptFormat = {
  name: "Claude Code",
  recognises: (record) =>
    record.role === undefined &&
    (isMessage(record) || (BOOKKEEPING.has(readType(record)) && HOST_KEYS.some((key) => key in record))),
  createReader: () => new ClaudeCodeReader(),
};

class ClaudeCodeReader implements RecordReader {
  #calls = new OpenCalls();

  read(record: JsonObject): Reading[] {
    const message = isMessage(record) ? record.message : readQueuedPrompt(record);
    if (!message) return BOOKKEEPING.has(readType(record)) ? [] : [UNKNOWN_TYPE];
    if (record.isSidechain === true) return [FROM_SUBAGENT];
    if (NOT_SPOKEN_FLAGS.some((flag) => record[flag] === true) || message.model === "<synthetic>") return [];

    const uuid = readLabel(record.uuid);
    const parts = record.type === "assistant" ? this.#readAssistant(message) : this.#readUser(record, message);
    return parts.map((part, index) => ({
      ...part,
      id: uuid && (index === 0 ? uuid : `${uuid}.${index}`),
      idIsFinal: uuid !== undefined,
      session: readLabel(record.sessionId),
      timestamp: record.timestamp,
    }));
  }

  #readAssistant({ content }: JsonObject): RawTurn[] {
    const calls = readBlocks(content, "tool_use");
    for (const call of calls) this.#calls.open(call.id, call.name);
    const notes = calls.map((call): RawTurn => ({ role: "tool", text: describeCall(call.name, call.input) }));
    const text = readText(content);
    return text === "" ? notes : [{ role: "assistant", text }, ...notes];
  }

  #readUser(record: JsonObject, { content }: JsonObject): RawTurn[] {
    const results = readBlocks(content, "tool_result");
    if (results.length > 0 || record.toolUseResult !== undefined) {
      return results.flatMap(({ tool_use_id: call, is_error: failed, content: output }): RawTurn[] => {
        const tool = this.#calls.close(call);
        return failed === true ? [{ role: "tool", text: describeFailure(tool, output) }] : [];
      });
    }
    const isNotification = isObject(record.origin) && record.origin.kind === "task-notification";
    if (isNotification || record.promptSource === "system") return [];
    return [{ role: "user", text: readTexts(content).map(readClaudePrompt).filter(Boolean).join("\n") }];
  }
}

/** What the user typed of a text that Claude Code sent in their name. Of a slash command, that is its arguments. */
export function readClaudePrompt(sent: string): string {
  const text = stripInjected(sent);
  return MACHINE_TEXT.test(text) ? (COMMAND_ARGUMENTS.exec(text)?.[1]?.trim() ?? "") : text;
}

function readType(record: JsonObject): string {
  return readLabel(record.type) ?? "";
}

function isMessage(record: JsonObject): record is JsonObject & { message: JsonObject } {
  return (record.type === "user" || record.type === "assistant") && isObject(record.message);
}

/** What the user types while the agent is working is stored as an attachment. */
function readQueuedPrompt({ type, attachment }: JsonObject): JsonObject | undefined {
  if (type !== "attachment" || !isObject(attachment) || attachment.type !== "queued_command") return undefined;
  const isTyped = (attachment.commandMode ?? "prompt") === "prompt" && attachment.isMeta !== true;
  return isTyped ? { content: attachment.prompt } : undefined;
}
