import { formatBriefOrReceipt, formatDelivery, isBriefOrReceipt, withBriefFlags } from "../../brief/receipt.js";
import type { Brief, DistillOptions, DistillResult } from "../../learn/distill/distill.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<DistillOptions, DistillResult | Brief> = {
  summary: "turn new evidence into candidates in your private inbox",
  writes: true,
  examples: [
    "memrepo distill",
    "memrepo distill --brief",
    "memrepo distill --candidates answer.json --answers b1f0c9a2e",
  ],
  declare: (command) => withBriefFlags(command).option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).distill(options),
  format: (result) => (isBriefOrReceipt(result) ? formatBriefOrReceipt(result) : formatDelivery(result)),
};
