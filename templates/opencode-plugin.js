// Written by "memrepo connect opencode", which replaces it. Without memrepo installed, it does nothing.
import { spawn } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const HOOK = ["{{hook}}"];
const SERVER = ["{{server}}"];

export const Memrepo = async ({ client, directory }) => {
  // A call that fails has no result to add to, so its context waits for the session's next result or message.
  const waiting = new Map();
  const captures = new Set();

  const hook = (hook_event_name, session_id, fields) =>
    new Promise((resolve) => {
      const child = spawn("git", HOOK, { cwd: directory, stdio: ["pipe", "pipe", "ignore"], windowsHide: true });
      let answer = "";
      child.stdout.setEncoding("utf8").on("data", (data) => {
        answer += data;
      });
      child.on("error", () => resolve({})).on("close", () => resolve(/^\{.*\}\s*$/s.test(answer) ? JSON.parse(answer) : {}));
      child.stdin.on("error", () => {});
      child.stdin.end(JSON.stringify({ host: "opencode", hook_event_name, session_id, cwd: directory, ...fields }));
    });

  function takeWaiting(session) {
    const texts = waiting.get(session) ?? [];
    waiting.delete(session);
    return texts;
  }

  async function capture(event, session) {
    const { data: about } = await client.session.get({ path: { id: session } });
    const { data: messages = [] } = await client.session.messages({ path: { id: session } });
    // A subagent's prompts are not the user's words.
    const turns = (about?.parentID ? [] : messages).map(({ info, parts }) => ({
      session,
      id: info.id,
      role: info.role,
      timestamp: new Date(info.time.created).toISOString(),
      content: parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n"),
    }));
    const lines = turns.flatMap((turn) => (turn.content ? JSON.stringify(turn) : []));
    if (lines.length === 0) return;
    const folder = await mkdtemp(join(tmpdir(), "memrepo-"));
    try {
      await writeFile(join(folder, "turns.jsonl"), lines.join("\n"));
      await hook(event, session, { transcript_path: join(folder, "turns.jsonl") });
    } finally {
      await rm(folder, { recursive: true });
    }
  }

  return {
    async config(config) {
      config.mcp = { memrepo: { type: "local", command: SERVER }, ...config.mcp };
    },
    async "chat.message"({ sessionID }, { message, parts }) {
      const prompt = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? part.text : [])).join("\n");
      const { data: about } = await client.session.get({ path: { id: sessionID } });
      const { context } = await hook("UserPromptSubmit", sessionID, { prompt, parent_session_id: about?.parentID });
      const id = `${parts.at(-1)?.id}m`;
      const text = [...takeWaiting(sessionID), context].filter(Boolean).join("\n\n");
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const { context, refusal } = await hook("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      if (refusal) throw new Error(refusal);
      if (context) waiting.set(sessionID, [...takeWaiting(sessionID), context]);
    },
    async "tool.execute.after"({ sessionID }, result) {
      // The result of an MCP tool has no such text.
      if (typeof result?.output === "string") result.output = [result.output, ...takeWaiting(sessionID)].join("\n\n");
    },
    async "experimental.session.compacting"({ sessionID }) {
      await capture("PreCompact", sessionID);
    },
    async event({ event }) {
      if (event.type !== "session.idle") return;
      const running = capture("Stop", event.properties.sessionID).finally(() => captures.delete(running));
      captures.add(running);
      await running;
    },
    async dispose() {
      await Promise.allSettled(captures);
    },
  };
};
