import { type Host, kindByName } from "../host.js";

/** It has no hook commands. The plugin in templates/opencode-plugin.js calls `memrepo hook` in Claude Code's words. */
export const opencode: Host = {
  agent: "opencode",
  signs: { files: [".opencode", "opencode.json", "opencode.jsonc"], programs: ["opencode"] },
  recognises: (payload) => payload.host === "opencode",
  eventKind: (payload) => kindByName(payload),
  inject: (context) => ({ context }),
  refuse: (refusal) => ({ refusal }),
  // A plugin can add context only to a message.
  defersStart: true,
  collectsInPlace: true,
  ruleFiles: { reads: [["AGENTS.md", "CLAUDE.md"]] },
  connection: {
    hooksFile: ".opencode/plugins/memrepo.js",
    events: {},
    layout: "plugin",
    skillsFolder: ".agents/skills",
    trust: ["Start OpenCode in the project. It loads the plugin, which also adds the MCP server."],
  },
};
