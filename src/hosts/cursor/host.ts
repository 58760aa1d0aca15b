import { expandBraces } from "../../text/glob.js";
import { type Host, kindByName } from "../host.js";

export const cursor: Host = {
  agent: "cursor",
  signs: { files: [".cursor", ".cursorrules"], programs: ["cursor", "cursor-agent"] },
  recognises: (payload) => "cursor_version" in payload || "conversation_id" in payload,
  eventKind: (payload) =>
    kindByName(payload, { beforesubmitprompt: "prompt", posttooluse: "after-tool", subagentstart: undefined }),
  inject: (context, payload) => ({ ...("prompt" in payload && { continue: true }), additional_context: context }),
  refuse: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
  sendBack: (reason) => ({ followup_message: reason }),
  defersToolContext: true,
  firesTwice: true,
  sessions: () => import("./sessions.js"),
  ruleFiles: {
    reads: ["AGENTS.md", ".cursorrules"],
    folders: [".cursor/rules"],
    scoped: {
      path: (name) => `.cursor/rules/memrepo/${name}.mdc`,
      // It divides the line at each comma, and takes quotes for part of a glob.
      header: (globs) =>
        globs.length > 0
          ? [`globs: ${globs.flatMap(expandBraces).join(",")}`, "alwaysApply: false"]
          : ["alwaysApply: true"],
    },
  },
  connection: {
    hooksFile: ".cursor/hooks.json",
    // A chat may stay open for days and its end hook is not awaited, so each turn's end captures too.
    events: {
      sessionStart: { timeout: 15 },
      beforeSubmitPrompt: { timeout: 10 },
      preToolUse: { matcher: "Shell|Write|Delete", timeout: 10 },
      postToolUse: { matcher: "Shell|Read|Write|Delete", timeout: 10 },
      stop: { timeout: 10 },
      preCompact: { timeout: 10 },
      sessionEnd: { timeout: 5 },
    },
    layout: "flat",
    mcpFile: ".cursor/mcp.json",
    server: { type: "stdio" },
    skillsFolder: ".agents/skills",
    trust: ["Trust the workspace in Cursor, and enable the MCP server memrepo in its settings."],
  },
};
