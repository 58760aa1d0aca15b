import { installedPath } from "./install.js";

const PROGRAM = installedPath(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);

function message(content_block, delta, stop_reason) {
  const usage = { input_tokens: 10, output_tokens: 10 };
  const id = `msg_${content_block.id ?? stop_reason}`;
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model: "mock", content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

export const claudeCode = {
  host: "claude-code",
  command: { claude: [PROGRAM] },
  ask: (user, { url, prompt, resume }) =>
    user.run([PROGRAM, "-p", prompt, ...(resume ? ["--continue"] : []), "--allowedTools", "mcp__memrepo,Bash,Write"], {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_ERROR_REPORTING: "1",
      DISABLE_TELEMETRY: "1",
      // By default it lists MCP tools by name only, and the model has to ask for each schema.
      ENABLE_TOOL_SEARCH: "false",
    }),
  endpoint: /^\/v1\/messages(?:\?|$)/,
  memrepoTools: ({ tools = [] }) => tools.filter(({ name }) => name.startsWith("mcp__memrepo__")),
  say: (text) => message({ type: "text", text: "" }, { type: "text_delta", text }, "end_turn"),
  giveJson: (value) => claudeCode.callTool({ name: "StructuredOutput" }, value),
  read: (file_path) => [{ name: "Read" }, { file_path }],
  shell: (command) => [{ name: "Bash" }, { command }],
  write: (file_path, content) => [{ name: "Write" }, { file_path, content }],
  callTool: ({ name }, input, id = "toolu_1") =>
    message(
      { type: "tool_use", id, name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(input) },
      "tool_use",
    ),
};
