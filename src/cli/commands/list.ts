import type { ListedMemory, ListOptions, ListResult } from "../../lookup/list.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList } from "../command.js";

function describe({ id, origin, layer, type, status, date, summary }: ListedMemory): string {
  const facts = [layer, origin && `from ${origin}`, type, status === "active" ? "" : status, date]
    .filter(Boolean)
    .join(", ");
  return `${id} (${facts})\n  ${oneLine(summary)}`;
}

export const command: CommandSpec<ListOptions, ListResult> = {
  summary: "list memories",
  examples: ["memrepo list --layer core", "memrepo list --type decision --status all"],
  declare: (command) =>
    command
      .option("--layer <layers>", "default: the four tracked layers; also sessions, personal, all", commaList)
      .option("--type <types>", "only these types", commaList)
      .option("--tag <tags>", "only memories with one of these tags", commaList)
      .option("--status <statuses>", "active (default), draft, deprecated, superseded, expired or all", commaList),
  run: async ({ options, open }) => (await open()).list(options),
  format: ({ memories }) => memories.map(describe).join("\n") || "No memory matches.",
};
