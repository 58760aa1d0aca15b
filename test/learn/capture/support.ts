import { join } from "node:path";
import { loadFormats } from "../../../src/hosts/transcripts/formats.js";
import { Losses, readTranscript } from "../../../src/learn/capture/read-transcript.js";
import { listSessions, readTurns } from "../../../src/store/private/evidence.js";
import { readRoot } from "../../../src/store/root.js";
import { project } from "../../support/project.js";

export const jsonl = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
export const user = (content, fields = {}) => ({ role: "user", content, ...fields });
export const assistant = (content, fields = {}) => ({ role: "assistant", content, ...fields });

export async function captureProject() {
  const base = await project();
  const sessions = async () => listSessions(await readRoot(base.root));
  /** The stored turns of each session. */
  const evidence = async () =>
    Object.fromEntries((await sessions()).map(({ session, file }) => [session, [...readTurns(file)]]));
  return {
    ...base,
    sessions,
    evidence,
    turns: async () => Object.values(await evidence()).flat(),
    capture(content, { file = "chat.jsonl", ...options } = {}) {
      base.write({ [file]: content });
      return base.memory.capture(join(base.dir, file), options);
    },
  };
}

export const codex = {
  header: (fields = {}) => ({ type: "session_meta", payload: { id: "cx", source: "cli", ...fields } }),
  event: (type, fields = {}) => ({ type: "event_msg", payload: { type, ...fields } }),
  item: (type, text) => codex.event("item_completed", { item: { type, content: [{ type: "Text", text }] } }),
  response: (type, fields = {}) => ({ type: "response_item", payload: { type, ...fields } }),
};
export const gemini = {
  header: (fields = {}) => ({ sessionId: "gm", projectHash: "0", kind: "main", ...fields }),
  user: (id, ...texts) => ({ id, type: "user", content: texts.map((text) => ({ text })) }),
  reply: (id, content, fields = {}) => ({ id, type: "gemini", content, ...fields }),
};
export const claude = (type, content, fields = {}) => ({ type, sessionId: "cc", message: { content }, ...fields });
export const cursor = (role, text, ...blocks) => ({ role, message: { content: [{ type: "text", text }, ...blocks] } });

/** For each format: its opening records, and the records of one prompt, tool result and answer. */
export const HOSTS = {
  plain: {
    opening: [],
    exchange: (_, prompt, result, answer) => [user(prompt), { role: "tool", content: result }, assistant(answer)],
  },
  "Claude Code": {
    opening: [],
    exchange: (id, prompt, result, answer) => [
      claude("user", prompt, { uuid: `${id}a` }),
      claude("user", [{ type: "tool_result", is_error: true, content: result }], { uuid: `${id}b` }),
      claude("assistant", answer, { uuid: `${id}c` }),
    ],
  },
  Codex: {
    opening: [codex.header()],
    exchange: (_, prompt, result, answer) => [
      codex.item("UserMessage", prompt),
      codex.response("function_call_output", { output: `Exit code: 1\nOutput:\n${result}` }),
      codex.event("agent_message", { message: answer }),
    ],
  },
  "Gemini CLI": {
    opening: [gemini.header()],
    exchange: (id, prompt, result, answer) => [
      gemini.user(`${id}a`, prompt),
      gemini.reply(`${id}b`, answer),
      gemini.reply(`${id}b`, answer, { toolCalls: [{ name: "fetch", status: "scheduled" }] }),
      gemini.reply(`${id}b`, answer, { toolCalls: [{ name: "fetch", status: "error", resultDisplay: result }] }),
      { $patch: { removeIds: [`${id}a`] } },
    ],
  },
  Cursor: {
    opening: [],
    exchange: (_, prompt, result, answer) => [
      cursor("user", `<attached_files>\n${result}\n</attached_files>\n<user_query>\n${prompt}\n</user_query>`),
      cursor("assistant", answer),
      { type: "turn_ended" },
    ],
  },
  Copilot: {
    opening: [{ type: "session.start", data: { sessionId: "cp" } }],
    exchange: (id, prompt, result, answer) => [
      { type: "user.message", id: `${id}a`, data: { content: prompt } },
      { type: "tool.execution_complete", id: `${id}b`, data: { success: false, error: { message: result } } },
      { type: "assistant.message", id: `${id}c`, data: { content: answer } },
    ],
  },
};

export function chunksOf(text, size) {
  return Array.from({ length: Math.ceil(text.length / size) }, (_, index) => text.substr(index * size, size));
}

/** The turns that a transcript's reader keeps. */
export async function read(text, file = undefined) {
  const losses = new Losses();
  const all = [];
  for await (const batch of readTranscript(
    Object.assign(chunksOf(text, 65_536), { file }),
    await loadFormats(),
    losses,
  ))
    all.push(...batch);
  const turns = all.filter((turn) => !turn.isUndone);
  return { turns, said: turns.map(({ role, text }) => `${role}: ${text}`), warnings: losses.describe() };
}
