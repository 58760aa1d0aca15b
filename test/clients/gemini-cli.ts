import { installedPath } from "./install.js";

const PROGRAM = [process.execPath, installedPath("@google/gemini-cli/bundle/gemini.js")];

const USER_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

const reply = (part) => [
  {
    candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 10, totalTokenCount: 20 },
  },
];

export const geminiCli = {
  host: "gemini-cli",
  command: { gemini: PROGRAM },
  ask(user, { url, prompt, resume, mayAct }) {
    user.home.write({ ".gemini/settings.json": JSON.stringify(USER_SETTINGS) });
    const session = ["-m", "gemini-2.5-flash", ...(resume ? ["--resume", "latest"] : [])];
    // Headless, it hides every tool that would need the approval of a user.
    return user.run(
      [...PROGRAM, ...session, "--allowed-mcp-server-names", "memrepo", ...(mayAct ? ["--yolo"] : []), "-p", prompt],
      {
        GEMINI_API_KEY: "dummy",
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_CLI_TRUST_WORKSPACE: "true",
      },
    );
  },
  endpoint: /:streamGenerateContent/,
  memrepoTools: ({ tools = [] }) =>
    tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .filter(({ name }) => name.startsWith("mcp_memrepo_")),
  say: (text) => reply({ text }),
  giveJson: (value) => geminiCli.say(JSON.stringify(value)),
  read: (file_path) => [{ name: "read_file" }, { file_path }],
  shell: (command) => [{ name: "run_shell_command" }, { command }],
  write: (file_path, content) => [{ name: "write_file" }, { file_path, content }],
  callTool: ({ name }, args) => reply({ functionCall: { name, args } }),
};
