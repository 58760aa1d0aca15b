import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { shortHash } from "../../text/hash.js";
import { LIMITS } from "../../text/limits.js";
import type { NativeMemory } from "../host.js";
import {
  describeCall,
  describeFailure,
  FROM_SUBAGENT,
  HeldTurns,
  isObject,
  OpenCalls,
  type RawTurn,
  type Reading,
  type RecordReader,
  readBlocks,
  readLabel,
  readObjects,
  readText,
  readTexts,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import { stripInjected } from "../transcripts/injected.js";
import type { JsonObject } from "../transcripts/input.js";
import {
  findFoldersOfSlug,
  hostFolder,
  JSON_LINES,
  mayBeWithin,
  type ProjectFolders,
  type Survey,
} from "../transcripts/survey.js";

// Several of these repeat the prompt or whole messages, and so give no turn.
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
/** It must open the result: a failed command's output could end with the same words. */
const REFUSAL = /^(?:(?:The user |Permission )[^\n]*?\s*)?To tell you how to proceed, the user said:\s*([\s\S]+)/;
const COMMAND_ARGUMENTS = /^(?=<command-)[\s\S]*?<command-args>([\s\S]*)<\/command-args>/;

export const format: TranscriptFormat = {
  name: "Claude Code",
  recognises: (record) =>
    record.role === undefined &&
    (isMessage(record) || (BOOKKEEPING.has(readType(record)) && HOST_KEYS.some((key) => key in record))),
  createReader: () => new ClaudeCodeReader(),
};

class ClaudeCodeReader implements RecordReader {
  readonly held = new HeldTurns();
  #calls = new OpenCalls();
  /** The key of each prompt, by the record that it follows. A second prompt there is a rewind. */
  #prompts = new Map<string, string>();
  /** What the user typed while the agent worked, and has not been sent yet. */
  #queue: RawTurn[] = [];
  /** The keys of queued prompts that went to the agent mid-turn, by their text. A fuller record may follow. */
  #sent = new Map<string, string>();
  #records = 0;

  read(record: JsonObject, line: number): Reading[] {
    const key = String(++this.#records);
    if (record.type === "queue-operation") return this.#readQueue(record, key, line);
    const message = isMessage(record) ? record.message : readQueuedPrompt(record);
    if (!message) return BOOKKEEPING.has(readType(record)) ? [] : [UNKNOWN_TYPE];
    if (record.isSidechain === true) return [FROM_SUBAGENT];
    if (NOT_SPOKEN_FLAGS.some((flag) => record[flag] === true) || message.model === "<synthetic>") return [];

    const [uuid, session] = [record.uuid, record.sessionId].map(readLabel);
    const parts = record.type === "assistant" ? this.#readAssistant(message) : this.#readUser(record, message);
    const turns = parts.map((part, index) => ({
      ...part,
      id: uuid && (index === 0 ? uuid : `${uuid}.${index}`),
      idIsFinal: uuid !== undefined,
      session,
      timestamp: record.timestamp,
    }));
    const prompt = parts[0]?.role === "user" ? parts[0].text : "";
    const heldKey = this.#takeQueued(prompt) ?? (uuid ? `${session} ${uuid}` : key);
    const isTyped = prompt && record.type === "user" && readBlocks(message.content, "tool_result").length === 0;
    const undone = isTyped ? this.#rewind(record, heldKey) : [];
    return turns.length > 0 ? [...undone, ...this.held.put(heldKey, turns, line)] : [];
  }

  #rewind({ parentUuid, sessionId }: JsonObject, key: string): Reading[] {
    if (parentUuid === undefined) return [];
    const place = `${sessionId} ${parentUuid}`;
    const earlier = this.#prompts.get(place);
    if (this.#prompts.size >= LIMITS.openCalls) this.#prompts.clear();
    this.#prompts.set(place, key);
    return earlier === undefined || earlier === key ? [] : this.held.undoFrom(earlier);
  }

  /** `remove` hands a prompt to the running turn. After `dequeue` it gets a record of its own, and `popAll` takes it back. */
  #readQueue({ operation, content, sessionId, timestamp }: JsonObject, key: string, line: number): Reading[] {
    const text = readClaudePrompt(readText(content));
    if (operation === "enqueue") {
      const id = `queued-${shortHash(`${timestamp} ${text}`, 16)}`;
      this.#queue.push({ role: "user", text, id, idIsFinal: true, session: readLabel(sessionId), timestamp });
      return [];
    }
    const at = content === undefined ? 0 : this.#queue.findIndex((turn) => turn.text === text);
    const [turn] = operation === "popAll" ? this.#queue.splice(0) : this.#queue.splice(at, at < 0 ? 0 : 1);
    if (operation !== "remove" || !turn?.text) return [];
    this.#sent.set(turn.text, key);
    return this.held.put(key, [turn], line);
  }

  /** A prompt's own record stands in for its place in the queue. Returns the key under which that is held. */
  #takeQueued(prompt: string): string | undefined {
    const key = this.#sent.get(prompt);
    const waiting = this.#queue.find(({ text }) => text === prompt);
    if (!this.#sent.delete(prompt) && waiting) waiting.text = "";
    return key;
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
      const turns = results.flatMap(({ tool_use_id: call, is_error: failed, content: output }): RawTurn[] => {
        const tool = this.#calls.close(call);
        if (failed !== true) return [];
        const [, reply] = REFUSAL.exec(readText(output)) ?? [];
        return [reply ? { role: "user", text: reply } : { role: "tool", text: describeFailure(tool, output) }];
      });
      return [...turns, ...readTypedAnswers(record.toolUseResult)];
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

/** The answers to the agent's questions that are none of its own options. */
function readTypedAnswers(result: unknown): RawTurn[] {
  if (!isObject(result) || !isObject(result.answers)) return [];
  const offered = readObjects(result.questions).flatMap(({ options }) =>
    readObjects(options).map(({ label }) => label),
  );
  const isChoice = (answer: string): boolean =>
    [[answer], answer.split(", ")].some((parts) => parts.every((part) => offered.includes(part)));
  const text = readTexts(Object.values(result.answers))
    .filter((answer) => !isChoice(answer))
    .join("\n");
  return text ? [{ role: "user", text }] : [];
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

/** Claude Code cuts a longer slug here and adds a hash. */
const SLUG_LENGTH = 200;

export function findHome(): string {
  return hostFolder(".claude", "CLAUDE_CONFIG_DIR");
}

export async function findSessions(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const projects = join(findHome(), "projects");
  for (const slug of survey.listFolders(projects).filter((name) => mayBeWithin(name, tops))) {
    for (const file of survey.listFiles(join(projects, slug), JSON_LINES)) {
      await survey.consider(file, ({ cwd, isSidechain }) => (cwd ? includes(cwd) && isSidechain !== true : undefined));
    }
  }
  return [projects];
}

/** The notes name no folder, so a slug counts only if no other existing folder has it. */
export function findNativeMemory({ tops, includes }: ProjectFolders): NativeMemory[] {
  const projects = join(findHome(), "projects");
  const present = existsSync(projects) ? readdirSync(projects) : [];
  return [...new Set(tops.map(toSlug))].flatMap((slug) => {
    const isCut = slug.length > SLUG_LENGTH;
    const rival = (): string | undefined =>
      findFoldersOfSlug(slug, tops).find((folder) => toSlug(folder) === slug && !includes(folder));
    return present
      .filter((name) => (isCut ? name.startsWith(slug.slice(0, SLUG_LENGTH)) : name === slug))
      .map((name) => {
        const owner = isCut ? "another project" : rival();
        const doubt = owner && `it may belong to ${owner}; import it by name if it is this project's`;
        return { path: join(projects, name, "memory"), ...(doubt && { doubt }) };
      });
  });
}

function toSlug(folder: string): string {
  return folder.replace(/[^a-zA-Z\d]/g, "-");
}
