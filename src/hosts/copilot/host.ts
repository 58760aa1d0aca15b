import { expandBraces } from "../../text/glob.js";
import {
  eventName,
  type Host,
  injectAsHookOutput,
  kindByName,
  type Payload,
  refuseAsHookOutput,
  textIn,
} from "../host.js";

export const copilot: Host = {
  agent: "copilot",
  signs: { files: [".github/copilot-instructions.md", ".github/instructions"], programs: ["copilot"] },
  // The CLI gives its own hooks camelCase fields. Claude Code's, which it also runs, get snake_case and a timestamp.
  recognises: (payload) =>
    "sessionId" in payload ||
    isFromVsCode(payload) ||
    /[\\/]session-state[\\/]/.test(textIn(payload, "transcript_path") ?? "") ||
    ("timestamp" in payload &&
      !("transcript_path" in payload) &&
      /^(?:Session|User|Stop|PreTool|Subagent)/.test(eventName(payload))),
  eventKind: (payload) => (eventName(payload) ? kindByName(payload) : kindByFields(payload)),
  inject: (additionalContext, payload) => ({
    additionalContext,
    ...(isFromVsCode(payload) && injectAsHookOutput(additionalContext, payload)),
  }),
  refuse: (permissionDecisionReason, payload) => ({
    permissionDecision: "deny",
    permissionDecisionReason,
    ...(eventName(payload) && refuseAsHookOutput(permissionDecisionReason, payload)),
  }),
  sendBack: (reason, payload) => ({
    decision: "block",
    reason,
    ...(isFromVsCode(payload) && { hookSpecificOutput: { hookEventName: "Stop", decision: "block", reason } }),
  }),
  racesAtStart: true,
  firesTwice: true,
  subagentIsSession: true,
  isUntried: isFromVsCode,
  sessions: () => import("./sessions.js"),
  ruleFiles: {
    reads: ["AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"],
    folders: [".github/instructions", ".claude/rules"],
    own: ".github/copilot-instructions.md",
    scoped: {
      path: (name) => `.github/instructions/memrepo-${name}.instructions.md`,
      header: (globs) => [`applyTo: ${JSON.stringify(globs.flatMap(expandBraces).join(",") || "**")}`],
    },
  },
  connection: {
    hooksFile: ".github/hooks/memrepo.json",
    // Its end event names no transcript, so each turn's end captures too.
    events: {
      sessionStart: { timeoutSec: 15 },
      userPromptSubmitted: { timeoutSec: 10 },
      preToolUse: { timeoutSec: 10 },
      subagentStart: { timeoutSec: 15 },
      agentStop: { timeoutSec: 10 },
      preCompact: { timeoutSec: 10 },
      sessionEnd: { timeoutSec: 5 },
    },
    handler: { type: "command" },
    layout: "flat",
    mcpFile: ".mcp.json",
    skillsFolder: ".agents/skills",
    trust: ["Start Copilot CLI here and trust the folder."],
  },
};

/** Like Gemini CLI, VS Code sends a timestamp and a transcript. They share only the start event, whose source differs. */
function isFromVsCode(payload: Payload): boolean {
  const transcript = textIn(payload, "transcript_path") ?? "";
  if (!("timestamp" in payload) || /[\\/]session-state[\\/]/.test(transcript)) return false;
  if ("hookEventName" in payload || /copilot-chat|workspaceStorage/i.test(transcript)) return true;
  return (
    transcript !== "" &&
    (payload.source === "new" || /^(?:User|Stop|P\w+ToolUse|Subagent|PreCompact)/.test(eventName(payload)))
  );
}

// Its own payloads do not name their event.
function kindByFields(payload: Payload): ReturnType<Host["eventKind"]> {
  if ("source" in payload) return "start";
  if ("toolName" in payload) return "toolResult" in payload ? undefined : "before-tool";
  if ("prompt" in payload) return "prompt";
  if ("agentName" in payload && !("stopReason" in payload)) return "subagent";
  if ("transcriptPath" in payload) return "stop";
  return "reason" in payload ? "end" : undefined;
}
