import { createHash } from "node:crypto";
import { join } from "node:path";
import { readIfPresent } from "../../text/paths.js";
import type { NativeMemory } from "../host.js";
import {
  describeCall,
  describeFailure,
  FROM_SUBAGENT,
  HeldTurns,
  isObject,
  parseJson,
  type RawTurn,
  type Reading,
  type RecordReader,
  readLabel,
  readObjects,
  readText,
  readTexts,
  type TranscriptFormat,
  UNKNOWN_TYPE,
} from "../transcripts/format.js";
import { stripInjected } from "../transcripts/injected.js";
import type { JsonObject } from "../transcripts/input.js";
import { hostFolder, type ProjectFolders, Survey } from "../transcripts/survey.js";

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

export function findHome(): string {
  return hostFolder(".gemini");
}

/** A register maps each folder to a name. Older versions used the hash of its path, which the records still carry. */
export async function findSessions(survey: Survey): Promise<string[]> {
  const { tops, includes } = survey.project;
  const home = findHome();
  const register = readGeminiRegister(survey, join(home, "projects.json"));
  const ours = register.filter(([folder]) => includes(folder));
  const foreign = new Set<unknown>(register.filter((entry) => !ours.includes(entry)).map(([folder]) => sha256(folder)));
  const names = new Set([...ours.flatMap(([folder, name]) => [name, sha256(folder)]), ...tops.map(sha256)]);
  const projects = join(home, "tmp");
  for (const name of survey.listFolders(projects).filter((folder) => names.has(folder))) {
    for (const file of survey.listFiles(join(projects, name, "chats"), /\.jsonl?$/)) {
      await survey.consider(file, ({ projectHash, kind }) => !foreign.has(projectHash) && kind !== "subagent");
    }
  }
  return [projects];
}

function readGeminiRegister(survey: Survey, file: string): Array<[string, unknown]> {
  try {
    const content = readIfPresent(file);
    const register = parseJson(content?.toString().trim());
    if (isObject(register) && isObject(register.projects)) return Object.entries(register.projects);
    if (content) survey.warnings.push(`${file} is not a list of projects, so only older sessions can be found.`);
  } catch (error) {
    survey.passOver(file, error);
  }
  return [];
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function findNativeMemory(project: ProjectFolders): NativeMemory[] {
  const register = readGeminiRegister(new Survey(project), join(findHome(), "projects.json"));
  const names = register.flatMap(([folder, name]) =>
    project.includes(folder) && /^\w[\w.-]*$/.test(String(name)) ? String(name) : [],
  );
  return [...new Set([...names, ...project.tops.map(sha256)])].map((name) => ({
    path: join(findHome(), "tmp", name, "memory"),
  }));
}
