import type { RetireOptions, UpkeepResult } from "../../review/edits/change.js";
import type { CommandSpec } from "../command.js";
import { formatUpkeep, isRefused } from "../upkeep.js";

export const command: CommandSpec<RetireOptions, UpkeepResult> = {
  summary: "deprecate a memory: it stays in the tree, and no longer loads",
  writes: true,
  examples: ['memrepo retire the-api-listens-on-port-3000-1f0c2e --reason "The gateway picks the port now."'],
  declare: (command) =>
    command.argument("<id>", "its id, or its path in the root").option("--reason <text>", "why it no longer holds"),
  run: async ({ args: [id = ""], options, open }) => (await open()).retire(id, options),
  format: (result, { dryRun }) => formatUpkeep(result, dryRun, `Retired ${result.path}`),
  hasFailed: isRefused,
};
