import type { MoveLayer, MoveOptions, MoveResult } from "../../review/edits/move.js";
import { AGENTS } from "../../store/layout.js";
import type { CommandSpec } from "../command.js";
import { formatUpkeep, isRefused } from "../upkeep.js";

export const command: CommandSpec<MoveOptions, MoveResult> = {
  summary: "put a memory in another layer; its id stays",
  writes: true,
  examples: [
    "memrepo move store-money-as-integer-cents-3f9a1c core",
    "memrepo move plan-before-editing-7b20de platform --applies-to codex",
  ],
  declare: (command) =>
    command
      .argument("<id>", "its id, or its path in the root")
      .argument("<layer>", "core, platform, learnings, rollout_summaries, or the private sessions")
      .option("--applies-to <agent>", `${AGENTS.join(", ")} or all`),
  run: async ({ args: [id = "", layer], options, open }) => (await open()).move(id, layer as MoveLayer, options),
  format: (result, { dryRun }) => formatUpkeep(result, dryRun, `Moved ${result.from} to ${result.path}`),
  hasFailed: isRefused,
};
