import { type Host, kindByName, type Payload, textIn } from "../host.js";

export const copilot: Host = {
  agent: "copilot",
  // Its own hooks get camelCase fields. Claude Code's, which it also runs, get snake_case and a timestamp.
  recognises: (payload) =>
    "sessionId" in payload ||
    /[\\/]session-state[\\/]/.test(textIn(payload, "transcript_path") ?? "") ||
    ("timestamp" in payload &&
      !("transcript_path" in payload) &&
      /^(?:Session|User|Stop)/.test(String(payload.hook_event_name))),
  eventKind(payload) {
    const kind = "hook_event_name" in payload ? kindByName(payload) : kindByFields(payload);
    // It drops whatever a prompt hook prints.
    return kind === "prompt" ? undefined : kind;
  },
  inject: (additionalContext) => ({ additionalContext }),
  transcript: () => import("./transcript.js"),
  sessions: () => import("./sessions.js"),
  connection: {
    hooksFile: ".github/hooks/memrepo.json",
    // Its end event names no transcript, so each turn's end captures too.
    events: {
      sessionStart: { timeoutSec: 15 },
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

// Its own payloads do not name their event.
function kindByFields(payload: Payload): ReturnType<Host["eventKind"]> {
  if ("source" in payload) return "start";
  if ("transcriptPath" in payload) return "stop";
  return "reason" in payload ? "end" : undefined;
}
