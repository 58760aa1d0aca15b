import { installedPath } from "./install.js";

const PROGRAM = [process.execPath, installedPath("@openai/codex/bin/codex.js")];

const userSettings = (url, project, model) => `
model = "${model}"
model_provider = "mock"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none" }
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }

[projects.${JSON.stringify(project)}]
trust_level = "trusted"
`;

function response(item) {
  const id = `resp_${item.type}`;
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage: { input_tokens: 10, output_tokens: 10, total_tokens: 20 } } },
  ];
}

export const codex = {
  host: "codex",
  command: { codex: PROGRAM },
  model: "mock",
  configure(user, { url, project, more = "" }) {
    user.home.write({ ".codex/config.toml": userSettings(url, project, this.model) + more });
  },
  ask(user, { url, prompt, project, resume }) {
    this.configure(user, { url, project });
    const command = resume ? ["exec", "resume", "--last"] : ["exec"];
    // The flag stands in for approving each hook in /hooks, which needs a terminal.
    return user.run([...PROGRAM, ...command, "--dangerously-bypass-hook-trust", prompt], { MOCK_KEY: "dummy" });
  },
  endpoint: /^\/v1\/responses$/,
  memrepoTools: ({ tools = [] }) =>
    tools
      .filter(({ name }) => name?.startsWith("mcp__memrepo"))
      .flatMap((group) => group.tools.map(({ name }) => ({ name, namespace: group.name }))),
  say: (text) => response({ type: "message", role: "assistant", content: [{ type: "output_text", text }] }),
  giveJson: (value) => codex.say(JSON.stringify(value)),
  read: (path) => codex.shell(`cat ${path}`),
  shell: (cmd) => [{ name: "exec_command" }, { cmd }],
  write: (path, content) =>
    codex.shell(`apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\nEOF`),
  callTool: (tool, input, call_id = "call_1") =>
    response({ type: "function_call", call_id, ...tool, arguments: JSON.stringify(input) }),
};

/** Nearly all of its bundled models call tools from JavaScript. A request names only the tool that runs the script. */
export const codexInCodeMode = {
  ...codex,
  model: "gpt-6.1-sol",
  hasTools: ({ input }) => input.some(({ type }) => type === "additional_tools"),
  callTool: ({ namespace, name }, args, call_id = "call_1") => {
    const input = `text(await tools.${namespace ? `${namespace}__${name}` : name}(${JSON.stringify(args)}))`;
    return response({ type: "custom_tool_call", call_id, name: "exec", input });
  },
};
