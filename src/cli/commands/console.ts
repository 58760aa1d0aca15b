import { MemrepoError } from "../../index.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<object, object> = {
  summary: "edit memories, flip switches and review the inbox in a terminal",
  examples: ["memrepo console"],
  async run({ open, options }) {
    if (options.json || !process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
      throw new MemrepoError("no-terminal", 'The console needs a terminal, and prints no JSON. Use "memrepo status".');
    }
    await (await import("../console/run.js")).runConsole(await open());
    return {};
  },
  format: () => "",
};
