import type { CommandSpec } from "../command.js";

export const command: CommandSpec<object> = {
  summary: "serve memory to an agent over MCP, on standard input and output",
  examples: ["memrepo mcp"],
  async run({ open }) {
    (await import("../../mcp/server.js")).serveMcp(open);
    // Standard output belongs to the protocol, so there is never a result. The process ends with its input.
    return new Promise(() => undefined);
  },
  format: () => "",
};
