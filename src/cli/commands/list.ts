import type { ListedMemory, ListOptions, ListResult } from "../../read/lookup/list.js";
import { INSTRUCTIONS } from "../../store/layout.js";
import { describeAttributes } from "../../store/memory/entity.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList } from "../command.js";

function describe(memory: ListedMemory): string {
  const { id, origin, layer, type, category, status, date, summary, aliases, attributes } = memory;
  const facts = [layer, origin && `from ${origin}`, type, category, status === "active" ? "" : status, date]
    .filter(Boolean)
    .join(", ");
  const lines = [
    `${id} (${facts})`,
    layer === INSTRUCTIONS && !summary.startsWith(memory.title) ? `${memory.title}: ${summary}` : summary,
    aliases && `also called ${aliases.join(", ")}`,
    describeAttributes(attributes),
  ];
  return lines.flatMap((line) => (line ? oneLine(line) : [])).join("\n  ");
}

export const command: CommandSpec<ListOptions, ListResult> = {
  summary: "list memories",
  examples: [
    "memrepo list --layer core",
    "memrepo list --path src/billing",
    "memrepo list --type decision --status all",
    "memrepo list --type entity --category service",
  ],
  declare: (command) =>
    command
      .option(
        "--layer <layers>",
        "default: the four tracked layers; also instructions, sessions, personal, all",
        commaList,
      )
      .option("--type <types>", "only these types", commaList)
      .option("--category <kinds>", "only entities of these kinds", commaList)
      .option("--tag <tags>", "only memories with one of these tags", commaList)
      .option("--path <place>", "only what an agent is told at this file or folder, instruction files included")
      .option("--status <statuses>", "active (default), draft, deprecated, superseded, expired or all", commaList),
  run: async ({ options, open }) => (await open()).list(options),
  format: ({ memories }) => memories.map(describe).join("\n") || "No memory matches.",
};
