import type { DistillOptions, DistillResult } from "../../distill/distill.js";
import { formatDelivery } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<DistillOptions, DistillResult> = {
  summary: "turn new evidence into candidates in your private inbox",
  writes: true,
  examples: ["memrepo distill", "memrepo distill --rules", "memrepo distill --candidates lessons.yaml"],
  declare: (command) =>
    command
      .option(
        "--candidates <file>",
        "take an agent's list (JSON or YAML, - for standard input) instead of the evidence",
      )
      .option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).distill(options),
  format: formatDelivery,
};
