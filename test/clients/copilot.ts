import { chatCompletions } from "./chat-completions.js";
import { installedPath } from "./install.js";

const PROGRAM = installedPath(`@github/copilot-linux-${process.arch}/copilot`);

export const copilot = {
  ...chatCompletions,
  host: "copilot",
  ask(user, { url, prompt, project }) {
    user.home.write({ ".copilot/config.json": JSON.stringify({ trustedFolders: [project] }) });
    return user.run([PROGRAM, "-p", prompt, "--allow-all-tools", "--no-auto-update"], {
      COPILOT_OFFLINE: "true",
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_MODEL: "mock",
    });
  },
  read: (path) => [{ name: "view" }, { path }],
  shell: (command) => [{ name: "bash" }, { command, description: "Run it" }],
  write: (path, file_text) => [{ name: "create" }, { path, file_text }],
};
