import type { DistillOptions, DistillResult } from "../../distill/distill.js";
import { formatCandidates } from "../candidates.js";
import type { CommandSpec } from "../command.js";

export const command: CommandSpec<DistillOptions, DistillResult> = {
  summary: "turn new evidence into candidates in your private inbox",
  writes: true,
  examples: ["memrepo distill"],
  run: async ({ options, open }) => (await open()).distill(options),
  format: (result) =>
    [
      ...result.discarded.map(({ evidence, reason }) => `Discarded ${evidence}: ${reason}`),
      formatCandidates(result),
    ].join("\n"),
};
