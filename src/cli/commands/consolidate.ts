import type { ConsolidateOptions, ConsolidateResult } from "../../consolidate/consolidate.js";
import { formatDelivery } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<ConsolidateOptions, ConsolidateResult> = {
  summary: "propose scenarios, crystals and merges, and update your personal memory",
  writes: true,
  examples: ["memrepo consolidate", "memrepo consolidate --dry-run"],
  declare: (command) => command.option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).consolidate(options),
  format: formatDelivery,
};
