import { formatBriefOrReceipt, formatDelivery, isBriefOrReceipt, withBriefFlags } from "../../brief/receipt.js";
import type { Brief, Receipt } from "../../brief/task.js";
import type { ConsolidateResult } from "../../learn/consolidate/consolidate.js";
import type { ConsolidateOptions } from "../../learn/consolidate/task.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<ConsolidateOptions, ConsolidateResult | Brief | Receipt> = {
  summary: "propose scenarios, crystals and merges, and update your personal memory",
  writes: true,
  examples: ["memrepo consolidate", "memrepo consolidate --brief"],
  declare: (command) => withBriefFlags(command).option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).consolidate(options),
  format: (result, { dryRun }) => {
    if (isBriefOrReceipt(result)) return formatBriefOrReceipt(result);
    const files = count(result.privateFiles.length, "file");
    const personal = [
      `${dryRun ? "Would update" : "Updated"} ${files} in your private personal_memory/.`,
      ...result.persona.map(({ key, value }) => `  ${key}: ${value}`),
    ];
    return [...(result.privateFiles.length > 0 ? [...personal, ""] : []), formatDelivery(result)].join("\n");
  },
};
