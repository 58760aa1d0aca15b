import { chatCompletions } from "./chat-completions.js";
import { installedPath } from "./install.js";

const PROGRAM = installedPath(`opencode-linux-${process.arch}/bin/opencode`);

export const opencode = {
  ...chatCompletions,
  host: "opencode",
  ask(user, { url, prompt, project }) {
    const mock = {
      npm: "@ai-sdk/openai-compatible",
      options: { baseURL: `${url}/v1`, apiKey: "dummy" },
      models: { mock: {} },
    };
    // It would put quotes around an argument with a space in it.
    return user.run([PROGRAM, "run", "--title", "Trial", ...prompt.split(" ")], {
      PWD: project,
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        model: "mock/mock",
        autoupdate: false,
        share: "disabled",
        provider: { mock },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: "true",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "true",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "true",
      // It installs its plugin types at the start, and would wait for a network that is not there.
      npm_config_offline: "true",
    });
  },
  read: (filePath) => [{ name: "read" }, { filePath }],
  shell: (command) => [{ name: "bash" }, { command, description: "Run it" }],
  write: (filePath, content) => [{ name: "write" }, { filePath, content }],
};
