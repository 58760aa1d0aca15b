import type {
  AddOptions,
  AddResult,
  EditOptions,
  HandoffOptions,
  HandoffResult,
  MoveOptions,
  MoveResult,
  RetireOptions,
  RevalidateOptions,
  RevalidateResult,
  UpkeepResult,
} from "../../index.js";
import type { MoveLayer } from "../../review/edits/move.js";
import { AGENTS, HANDOFF_FILE } from "../../store/layout.js";
import { decodeText } from "../../text/encoding.js";
import { readWithinLimit } from "../../text/paths.js";
import { type CommandSpec, commaList, hasEditFlag, repeated, withEditFlags, withTriggerFlags } from "../command.js";

const VERBS = { add: "Added", split: "Added", upgrade: "Added", merge: "Updated", revalidate: "Confirmed" };

async function readText(args: string[]): Promise<string> {
  return args.join(" ") === "-"
    ? decodeText(await readWithinLimit(process.stdin, "Standard input"), "Standard input")
    : args.join(" ");
}

export const addCommand: CommandSpec<AddOptions, AddResult> = {
  summary: "write one memory, through the gates, into the working tree",
  writes: true,
  examples: [
    'memrepo add "Amounts are integers in cents, never floats." --path "src/billing/**"',
    'memrepo add "Refunds round half to even." --cite src/billing/money.ts#toCents',
    'memrepo add "The API listens on port 4100." --supersedes the-api-listens-on-port-3000-1f0c2e',
    'memrepo add "ledger: keeps the books." --type entity --category service --relation located_in=eu-west-1',
  ],
  declare: (command) =>
    withTriggerFlags(command)
      .argument("<text...>", "the statement, then any detail after a blank line; - reads standard input")
      .option("--title <text>", "an entity's name, too (default: the start of the text)")
      .option("--layer <layer>", "core, platform, learnings or personal (default: learnings)")
      .option("--type <type>", "such as anchor, decision, fact or procedure (default: fact)")
      .option("--tag <tags>", "comma-separated, or repeated", commaList)
      .option("--path <glob>", "files that it concerns, relative to the project; may be repeated", repeated)
      .option("--cite <code>", "code that it rests on: file, file#symbol or file:10-20; may be repeated", repeated)
      .option("--applies-to <agent>", `${AGENTS.join(", ")} (default: all)`)
      .option("--evidence <text>", "why it holds; may be repeated", repeated)
      .option("--expires <date>", "the last day on which it holds")
      .option("--category <kind>", "an entity's kind, such as service, person or region")
      .option("--alias <name>", "another name of the entity; may be repeated", repeated)
      .option("--attribute <key=value>", "a fact about the entity; may be repeated", repeated)
      .option(
        "--relation <type=target>",
        "to an id or a name, then ,since=<date> ,until=<date>; may be repeated",
        repeated,
      )
      .option("--supersedes <ids>", "the memories that it replaces", commaList)
      .option("--keep-both", "write it even though a memory says the same, and link the two"),
  run: async ({ args, options, open }) => (await open()).add(await readText(args), options),
  format({ decision, id, path, similar, reasons, diff }, { dryRun }) {
    if (decision === "conflict" || decision === "discard")
      return [`Nothing written (${decision}).`, ...reasons].join("\n");
    if (path === null) return ["Nothing written.", ...reasons, "To write it all the same, add --keep-both."].join("\n");
    if (dryRun) return [`Dry run (${decision}): ${path}`, ...reasons, diff].join("\n");
    const older = decision === "add" && similar.find((name) => !name.includes(":"));
    const hint = older
      ? [`If only one holds, retire the other: memrepo retire ${older} --reason "Replaced by ${id}"`]
      : [];
    return [`${VERBS[decision]} ${path}`, ...reasons, ...hint].join("\n");
  },
  hasFailed: isTurnedAway,
};

export const editCommand: CommandSpec<EditOptions, AddResult> = {
  summary: "change a memory, through the gates; with no flag, in your editor",
  writes: true,
  examples: ['memrepo edit store-money-as-integer-cents-3f9a1c --path "src/billing/**" --tag money'],
  declare: (command) => withEditFlags(command).argument("<id>", "its id, or its path in the root"),
  async run({ args: [id = ""], options, open }) {
    const memory = await open();
    const apply = (changes: EditOptions): Promise<AddResult> => memory.edit(id, { ...options, ...changes });
    if (hasEditFlag(options)) return apply({});
    const { editAsFile, ownEditor } = await import("../editor.js");
    return editAsFile(memory, id, ownEditor(memory), apply, isTurnedAway);
  },
  format: (result, options) =>
    result.written || options.dryRun || isTurnedAway(result)
      ? addCommand.format(result, { dryRun: options.dryRun })
      : `Nothing to change in ${result.path}`,
  hasFailed: isTurnedAway,
};

function isTurnedAway({ decision }: AddResult): boolean {
  return decision === "conflict" || decision === "discard";
}

export const retireCommand: CommandSpec<RetireOptions, UpkeepResult> = {
  summary: "deprecate a memory: it stays in the tree, and no longer loads",
  writes: true,
  examples: ['memrepo retire the-api-listens-on-port-3000-1f0c2e --reason "The gateway picks the port now."'],
  declare: (command) =>
    command.argument("<id>", "its id, or its path in the root").option("--reason <text>", "why it no longer holds"),
  run: async ({ args: [id = ""], options, open }) => (await open()).retire(id, options),
  format: (result, { dryRun }) => formatUpkeep(result, dryRun, `Retired ${result.path}`),
  hasFailed: isRefused,
};

export const revalidateCommand: CommandSpec<RevalidateOptions, RevalidateResult> = {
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

export const moveCommand: CommandSpec<MoveOptions, MoveResult> = {
  summary: "put a memory in another layer; its id stays",
  writes: true,
  examples: [
    "memrepo move store-money-as-integer-cents-3f9a1c core",
    "memrepo move plan-before-editing-7b20de platform --applies-to codex",
  ],
  declare: (command) =>
    command
      .argument("<id>", "its id, or its path in the root")
      .argument("<layer>", "core, platform, learnings, rollout_summaries, or the private sessions")
      .option("--applies-to <agent>", `${AGENTS.join(", ")} or all`),
  run: async ({ args: [id = "", layer], options, open }) => (await open()).move(id, layer as MoveLayer, options),
  format: (result, { dryRun }) => formatUpkeep(result, dryRun, `Moved ${result.from} to ${result.path}`),
  hasFailed: isRefused,
};

export const handoffCommand: CommandSpec<HandoffOptions, HandoffResult> = {
  summary: `read or update the hand-off note, ${HANDOFF_FILE}`,
  writes: true,
  examples: [
    "memrepo handoff",
    'memrepo handoff --done "Move refunds to the ledger" --next "Backfill March" --next "Drop the old table"',
    'memrepo handoff --blocked ""',
  ],
  declare: (command) =>
    command
      .option("--done <text>", "add a finished item, dated today; repeat for more", repeated)
      .option("--next <text>", 'replace what comes next; repeat for more, or give "" to clear', repeated)
      .option("--blocked <text>", 'replace what is blocked; repeat for more, or give "" to clear', repeated),
  run: async ({ options, open }) => (await open()).handoff(options),
  format({ text, diff, written, reasons }, { dryRun }) {
    if (reasons.length > 0) return ["Nothing written.", ...reasons].join("\n");
    if (dryRun && diff) return `Dry run: ${HANDOFF_FILE}\n${diff}`;
    if (written) return `Updated ${HANDOFF_FILE}\n\n${text}`;
    return text || `There is no hand-off note yet. Start ${HANDOFF_FILE} with --done, --next or --blocked.`;
  },
  hasFailed: ({ reasons }) => reasons.length > 0,
};

function isRefused({ reasons }: UpkeepResult): boolean {
  return reasons.length > 0;
}

function formatUpkeep(result: UpkeepResult, dryRun: boolean | undefined, done: string): string {
  if (isRefused(result)) return ["Nothing written.", ...result.reasons].join("\n");
  if (dryRun) return `Dry run: ${result.path}\n${result.diff}`;
  return result.written ? done : `Nothing to change in ${result.path}`;
}
