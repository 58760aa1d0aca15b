import type { Brief, DistillOptions, DistillResult } from "../../learn/distill/distill.js";
import { formatDelivery } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<DistillOptions, DistillResult | Brief> = {
  summary: "turn new evidence into candidates in your private inbox",
  writes: true,
  examples: [
    "memrepo distill",
    "memrepo distill --brief",
    "memrepo distill --candidates answer.json --answers b1f0c9a2e",
  ],
  declare: (command) =>
    command
      .option(
        "--candidates <file>",
        "take an agent's list (JSON or YAML, - for standard input) instead of the evidence",
      )
      .option("--brief", "print unread evidence with an instruction, for any agent to answer")
      .option("--answers <id>", "the brief that --candidates answers; each candidate needs a quote from it")
      .option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).distill(options),
  format: (result) => ("text" in result ? result.text : formatDelivery(result)),
};
