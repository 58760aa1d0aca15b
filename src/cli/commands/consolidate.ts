import { count } from "../../text/lines.js";
import type { ConsolidateOptions, ConsolidateResult } from "../../upkeep/consolidate/consolidate.js";
import { formatDelivery } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<ConsolidateOptions, ConsolidateResult> = {
  summary: "propose scenarios, crystals and merges, and update your personal memory",
  writes: true,
  examples: ["memrepo consolidate", "memrepo consolidate --dry-run"],
  declare: (command) => command.option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).consolidate(options),
  format: (result, { dryRun }) => {
    const files = count(result.privateFiles.length, "file");
    const personal = [
      `${dryRun ? "Would update" : "Updated"} ${files} in your private personal_memory/.`,
      ...result.persona.map(({ key, value }) => `  ${key}: ${value}`),
    ];
    return [...(result.privateFiles.length > 0 ? [...personal, ""] : []), formatDelivery(result)].join("\n");
  },
};
