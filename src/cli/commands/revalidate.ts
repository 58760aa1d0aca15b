import type { RevalidateOptions, RevalidateResult } from "../../review/edits/change.js";
import { type CommandSpec, repeated } from "../command.js";
import { formatUpkeep, isRefused } from "../upkeep.js";

export const command: CommandSpec<RevalidateOptions, RevalidateResult> = {
  summary: "confirm that a memory still holds: renew its date and its citations",
  writes: true,
  examples: [
    "memrepo revalidate store-money-as-integer-cents-3f9a1c",
    "memrepo revalidate store-money-as-integer-cents-3f9a1c --cite src/money.ts#Money.toCents",
  ],
  declare: (command) =>
    command
      .argument("<id>", "its id, or its path in the root")
      .option("--cite <code>", "replaces its citations: file, file#symbol or file:10-20; may be repeated", repeated),
  run: async ({ args: [id = ""], options, open }) => (await open()).revalidate(id, options),
  format(result, { dryRun }) {
    const cited = result.citations.map(({ cite, state, from }) => `  ${cite} (${state}${from ? `, was ${from}` : ""})`);
    return formatUpkeep(result, dryRun, [`Confirmed ${result.path}`, ...cited].join("\n"));
  },
  hasFailed: isRefused,
};
