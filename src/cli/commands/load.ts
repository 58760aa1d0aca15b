import type { LoadOptions, LoadResult } from "../../read/load/load.js";
import { AGENTS } from "../../store/layout.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, numeric } from "../command.js";

export const command: CommandSpec<LoadOptions, LoadResult> = {
  summary: "print the context that an agent needs before work",
  examples: ["memrepo load --agent codex", 'memrepo load --task "fix refund rounding" --path src/billing/money.ts'],
  declare: (command) =>
    command
      .option("--ring <n>", "load rings 0 to n (default: 0, or 1 given a task, path or command)", numeric("--ring"))
      .option("--agent <agent>", `${AGENTS.join(", ")}`)
      .option("--task <text>", "what the agent is about to do")
      .option("--path <files...>", "the files in hand, relative to the project")
      .option("--command <line>", "a shell line that the agent is about to run")
      .option("--explain", "also say why each memory was or was not given")
      .option("--budget <tokens>", "default: the settings budget.ring0 and budget.load", numeric("--budget"))
      .option("--max-bytes <bytes>", "a cap on the whole text", numeric("--max-bytes")),
  run: async ({ options, open }) => (await open()).load(options),
  format: ({ text, explanation = [] }) =>
    [
      text,
      ...explanation.map(({ id, given, reason }) => oneLine(`${given ? "given" : "not given"} ${id}: ${reason}`)),
    ].join("\n"),
};
