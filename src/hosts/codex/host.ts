import { type Host, injectAsHookOutput, kindByName, refuseAsHookOutput, textIn } from "../host.js";

export const codex: Host = {
  agent: "codex",
  signs: { files: [".codex"], programs: ["codex"] },
  // An ephemeral session has a null path.
  recognises: (payload) =>
    "turn_id" in payload ||
    payload.transcript_path === null ||
    /(?:^|[\\/])rollout-[^\\/]*$/.test(textIn(payload, "transcript_path") ?? ""),
  eventKind: kindByName,
  inject: injectAsHookOutput,
  refuse: refuseAsHookOutput,
  sendBack: (reason) => ({ decision: "block", reason }),
  showsNotices: true,
  sessions: () => import("./sessions.js"),
  ruleFiles: { reads: [["AGENTS.override.md", "AGENTS.md"]] },
  connection: {
    hooksFile: ".codex/hooks.json",
    // Codex warns of an end hook that asks for more than 3 seconds.
    events: {
      SessionStart: { timeout: 15 },
      UserPromptSubmit: { timeout: 10 },
      PreToolUse: { matcher: "Bash|apply_patch", timeout: 10 },
      SubagentStart: { timeout: 15 },
      Stop: { timeout: 10 },
      PreCompact: { timeout: 10 },
      SessionEnd: { timeout: 3 },
    },
    handler: { type: "command" },
    layout: "grouped",
    mcpFile: ".codex/config.toml",
    skillsFolder: ".agents/skills",
    trust: [
      "Start Codex here and trust the project.",
      "Approve each hook with /hooks. Until then Codex skips them without a word.",
    ],
  },
};
