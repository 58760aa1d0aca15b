import type { LogEvent, LogOptions, LogResult } from "../../read/lookup/log.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, numeric } from "../command.js";

function formatEvent({ action, id, path, from, fields, successor, why, ...commit }: LogEvent): string {
  const detail = (from && `${from} to ${path}`) || (successor && `by ${successor}`) || fields?.join(", ") || path;
  return [
    `${commit.date}  ${action} ${id}${detail && ` (${detail})`}`,
    ...[`${commit.commit.slice(0, 10)} ${commit.author}: ${commit.subject}`, ...why].map(
      (line) => `  ${oneLine(line)}`,
    ),
  ].join("\n");
}

export const command: CommandSpec<LogOptions, LogResult> = {
  summary: "who added, changed and retired memories, when and why",
  examples: ["memrepo log --limit 10", "memrepo log store-money-as-integer-cents-3f9a1c"],
  declare: (command) =>
    command
      .argument("[id]", "one memory, even a deleted one: its id, or its path in the root")
      .option("--limit <n>", "the most events to show (default: 50)", numeric("--limit")),
  run: async ({ args: [id], options, open }) => (await open()).log(id, options),
  format: ({ events }) => events.map(formatEvent).join("\n"),
  notices: ({ events, warnings }) => (events.length + warnings.length === 0 ? ["No memory is committed yet."] : []),
};
