import type { ListOptions, ListResult, LogOptions, LogResult, ShowResult } from "../../index.js";
import { REASONS } from "../../read/load/told.js";
import type { ListedMemory } from "../../read/lookup/list.js";
import type { LogEvent } from "../../read/lookup/log.js";
import { INSTRUCTIONS, isPrivate, USER_ORIGIN } from "../../store/layout.js";
import { describeAttributes } from "../../store/memory/entity.js";
import { writeFields } from "../../store/yaml/write.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList, numeric } from "../command.js";

export const showCommand: CommandSpec<object, ShowResult> = {
  summary: "print one memory, candidate, turn or section of an instruction file",
  examples: ["memrepo show store-money-as-integer-cents-3f9a1c", "memrepo show C3", "memrepo show AGENTS.md:12"],
  declare: (command) =>
    command.argument(
      "<id>",
      "its id, its path in the root, an entity's name or alias, a candidate such as C3, a turn's id, or file:line",
    ),
  run: async ({ args: [id = ""], open }) => (await open()).show(id),
  format({ path, origin, layer, status, reviewed, base, supersededBy, fields, body }) {
    const remarks = [
      supersededBy.length > 0 && status === "superseded" ? `superseded by ${supersededBy.join(", ")}` : status,
      ...(origin ? [`from ${origin}, read-only`] : []),
      ...(base && !reviewed && !isPrivate(layer) && origin !== USER_ORIGIN ? [`unreviewed: differs from ${base}`] : []),
    ];
    return [`${path} (${remarks.join("; ")})\n`, writeFields(fields), body].filter(Boolean).join("\n");
  },
};

function describeListed(memory: ListedMemory): string {
  const { id, origin, layer, type, category, status, date, summary, aliases, attributes, why } = memory;
  const facts = [
    why && REASONS[why][1],
    layer,
    origin && `from ${origin}`,
    type,
    category,
    status === "active" ? "" : status,
    date,
  ]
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

export const listCommand: CommandSpec<ListOptions, ListResult> = {
  summary: "list memories",
  examples: [
    "memrepo list --layer core",
    "memrepo list --path src/billing --agent codex",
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
      .option("--path <place>", "only what an agent is told at this file or folder, in order and with why")
      .option("--agent <agent>", "only what is for this agent (default: any)")
      .option("--status <statuses>", "active (default), draft, deprecated, superseded, expired or all", commaList),
  run: async ({ options, open }) => (await open()).list(options),
  format: ({ memories }) => memories.map(describeListed).join("\n") || "No memory matches.",
};

function formatEvent({ action, id, path, from, fields, successor, why, ...commit }: LogEvent): string {
  const detail = (from && `${from} to ${path}`) || (successor && `by ${successor}`) || fields?.join(", ") || path;
  return [
    `${commit.date}  ${action} ${id}${detail && ` (${detail})`}`,
    ...[`${commit.commit.slice(0, 10)} ${commit.author}: ${commit.subject}`, ...why].map(
      (line) => `  ${oneLine(line)}`,
    ),
  ].join("\n");
}

export const logCommand: CommandSpec<LogOptions, LogResult> = {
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
