import { type Host, injectAsHookOutput, kindByName, type Payload } from "../host.js";

export const geminiCli: Host = {
  agent: "gemini-cli",
  signs: { files: [".gemini/settings.json", "GEMINI.md"], programs: ["gemini"] },
  recognises: (payload) =>
    ("timestamp" in payload && "transcript_path" in payload) ||
    /^(?:BeforeAgent|AfterAgent|BeforeTool|AfterTool|PreCompress)$/.test(String(payload.hook_event_name)),
  // An automatic PreCompress fires before every model request, whether or not anything is compressed.
  eventKind: (payload) =>
    kindByName(payload, {
      beforeagent: "prompt",
      beforetool: "before-tool",
      // It drops the context of a call that failed. A subagent's end counts however it came.
      aftertool:
        (payload.tool_response as Payload | undefined)?.error && payload.tool_name !== "invoke_agent"
          ? undefined
          : "after-tool",
      afteragent: "stop",
      ...(payload.trigger === "manual" && { precompress: "stop" }),
    }),
  inject: injectAsHookOutput,
  refuse: (reason) => ({ decision: "deny", reason }),
  sendBack: (reason) => ({ decision: "deny", reason }),
  defersToolContext: true,
  // Headless, it puts start context before the user's prompt, and on resuming drops that whole message as injected.
  defersStart: true,
  showsNotices: true,
  sessions: () => import("./sessions.js"),
  ruleFiles: { reads: ["GEMINI.md"], followsImports: true, own: "GEMINI.md" },
  connection: {
    hooksFile: ".gemini/settings.json",
    // Timeouts are in milliseconds. Its end hook is not always awaited, so each turn's end captures too.
    events: {
      SessionStart: { timeout: 15_000 },
      BeforeAgent: { timeout: 10_000 },
      BeforeTool: { matcher: "write_file|replace|run_shell_command|invoke_agent", timeout: 10_000 },
      AfterTool: { matcher: "read_file|write_file|replace|run_shell_command|invoke_agent", timeout: 10_000 },
      PreCompress: { matcher: "manual", timeout: 10_000 },
      AfterAgent: { timeout: 10_000 },
      SessionEnd: { timeout: 5000 },
    },
    handler: { name: "memrepo", type: "command" },
    layout: "grouped",
    mcpFile: ".gemini/settings.json",
    skillsFolder: ".agents/skills",
    trust: [
      "Start Gemini CLI at the top of the project and trust the folder (headless: GEMINI_CLI_TRUST_WORKSPACE=true).",
    ],
  },
};
