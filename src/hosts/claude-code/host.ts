import { type Host, injectAsHookOutput, kindByName, refuseAsHookOutput } from "../host.js";

export const claudeCode: Host = {
  agent: "claude-code",
  signs: { files: [".claude", "CLAUDE.md"], programs: ["claude"] },
  // The others copied its payload and added to it, so it is asked last.
  recognises: (payload) => "hook_event_name" in payload,
  eventKind: kindByName,
  inject: injectAsHookOutput,
  refuse: refuseAsHookOutput,
  // A "block" would show the user an error, and give the model the findings twice.
  sendBack: injectAsHookOutput,
  showsNotices: true,
  sessions: () => import("./sessions.js"),
  ruleFiles: {
    // Export may put its import of AGENTS.md in the last of these.
    reads: [
      ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
      ".claude/CLAUDE.md",
      "CLAUDE.local.md",
      ".claude/rules/memrepo/always.md",
    ],
    followsImports: true,
    folders: [".claude/rules"],
    own: "CLAUDE.md",
    scoped: {
      path: (name) => `.claude/rules/memrepo/${name}.md`,
      header: (globs) => (globs.length > 0 ? ["paths:", ...globs.map((glob) => `  - ${JSON.stringify(glob)}`)] : []),
    },
  },
  connection: {
    hooksFile: ".claude/settings.json",
    localHooksFile: ".claude/settings.local.json",
    // Without a timeout of its own, an end hook is killed after 1.5 seconds.
    events: {
      SessionStart: { timeout: 15 },
      UserPromptSubmit: { timeout: 10 },
      PreToolUse: { matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell", timeout: 10 },
      SubagentStart: { timeout: 15 },
      Stop: { timeout: 10 },
      PreCompact: { timeout: 10 },
      SessionEnd: { timeout: 5 },
    },
    handler: { type: "command" },
    layout: "grouped",
    mcpFile: ".mcp.json",
    skillsFolder: ".claude/skills",
    trust: ["Start Claude Code at the top of the project, trust the folder, and approve the MCP server memrepo."],
  },
};
