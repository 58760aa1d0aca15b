import type { RecallOptions, RecallResult } from "../../read/recall/recall.js";
import { type CommandSpec, numeric } from "../command.js";

export const command: CommandSpec<RecallOptions, RecallResult> = {
  summary: 'answer "what happened before?" with one text drawn from every layer',
  examples: [
    "memrepo recall",
    'memrepo recall "why did we drop the job queue"',
    "memrepo recall queue --as-of 2026-03-01",
  ],
  declare: (command) =>
    command
      .argument("[query...]", "a question or a subject; without one, where work stands")
      .option("--budget <tokens>", "default: the setting budget.recall", numeric("--budget"))
      .option("--as-of <day>", "answer as things stood on that day"),
  run: async ({ args, options, open }) => (await open()).recall(args.join(" "), options),
  format: ({ text }) => text || "Nothing is remembered about that.",
};
