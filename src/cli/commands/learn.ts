import { formatBriefOrReceipt, formatDelivery, isBriefOrReceipt } from "../../brief/receipt.js";
import type { Receipt } from "../../brief/task.js";
import type {
  Brief,
  CaptureOptions,
  CaptureResult,
  ConsolidateOptions,
  ConsolidateResult,
  DistillOptions,
  DistillResult,
  PersonaOptions,
  PersonaResult,
  PruneOptions,
  PruneResult,
} from "../../index.js";
import type { PersonaAction } from "../../learn/personal/persona.js";
import { count } from "../../text/lines.js";
import { type CommandSpec, withBriefFlags } from "../command.js";
import { printNotice } from "../output.js";

export const captureCommand: CommandSpec<CaptureOptions, CaptureResult> = {
  summary: "store a transcript's new turns, redacted, as private evidence",
  writes: true,
  examples: [
    "memrepo capture transcript.jsonl",
    "memrepo capture .specstory/history",
    "memrepo capture --from claude-code",
    "memrepo capture --from github --since 2031-01-01",
    "memrepo capture - --session release-prep < chat.json",
  ],
  declare: (command) =>
    command
      .argument("[file]", "a transcript, a folder of them, or - for standard input; the format is detected")
      .argument("[more...]", "further transcripts or folders")
      .option(
        "--from <host>",
        "this project's past sessions in claude-code, codex, gemini-cli, cursor or copilot; or its review comments on github or gitlab",
      )
      .option("--since <day>", "with a forge: only the pull requests merged from this day on")
      .option("--session <id>", "the session to store it under (default: the transcript's own)")
      .option("--restore", "also store the turns that prune removed"),
  run: async ({ args, options, open }) => (await open()).capture(args, options),
  format({ sessions, turns, redactions, transcripts }, { dryRun }) {
    if (transcripts === 0) return "Nothing captured.";
    if (turns === 0) return "Nothing new: every readable turn is captured already.";
    const outcome = `${count(turns, "turn")} in ${count(sessions, "session")}, with ${count(redactions, "redaction")}.`;
    return dryRun ? `Would capture ${outcome}` : `Captured ${outcome}\nNext: memrepo distill`;
  },
};

export const distillCommand: CommandSpec<DistillOptions, DistillResult | Brief> = {
  summary: "turn new evidence into candidates in your private inbox",
  writes: true,
  examples: [
    "memrepo distill",
    "memrepo distill --brief",
    "memrepo distill --candidates answer.json --answers b1f0c9a2e",
  ],
  declare: (command) => withBriefFlags(command).option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).distill(options),
  format: (result) => (isBriefOrReceipt(result) ? formatBriefOrReceipt(result) : formatDelivery(result)),
};

export const consolidateCommand: CommandSpec<ConsolidateOptions, ConsolidateResult | Brief | Receipt> = {
  summary: "propose scenarios, crystals and merges, and update your personal memory",
  writes: true,
  examples: ["memrepo consolidate", "memrepo consolidate --brief"],
  declare: (command) => withBriefFlags(command).option("--rules", "use the rules even though a model is set"),
  run: async ({ options, open }) => (await open()).consolidate(options),
  format: (result, { dryRun }) => {
    if (isBriefOrReceipt(result)) return formatBriefOrReceipt(result);
    const files = count(result.privateFiles.length, "file");
    const personal = [
      `${dryRun ? "Would update" : "Updated"} ${files} in your private personal_memory/.`,
      ...result.persona.map(({ key, value }) => `  ${key}: ${value}`),
    ];
    return [...(result.privateFiles.length > 0 ? [...personal, ""] : []), formatDelivery(result)].join("\n");
  },
};

function total({ removed }: PruneResult): string {
  const bytes = removed.reduce((sum, item) => sum + item.bytes, 0);
  return `${count(removed.length, "file")} (${Math.ceil(bytes / 1024)} KB)`;
}

function listRemoved({ removed }: PruneResult): string[] {
  return removed.map(({ date, path }) => `remove  ${date}  ${path}`);
}

/** Prints what would be removed, and then asks, if a person is at the terminal. */
async function showAndAsk(preview: PruneResult, mayAsk: boolean): Promise<boolean> {
  printNotice(listRemoved(preview).join("\n"));
  if (!mayAsk || !process.stdin.isTTY || !process.stderr.isTTY) return true;
  const { confirm } = await import("@clack/prompts");
  const message = `Remove ${total(preview)} for good?`;
  return (await confirm({ message, initialValue: false, output: process.stderr })) === true;
}

export const pruneCommand: CommandSpec<PruneOptions & { yes?: boolean }, PruneResult> = {
  summary: "remove private state that is past your retention, distilled and unreferenced",
  writes: true,
  examples: ["memrepo config set --local retention.evidenceDays 180", "memrepo prune --dry-run", "memrepo prune"],
  declare: (command) => command.option("-y, --yes", "do not ask at a terminal"),
  run: async ({ options: { dryRun, yes, json }, open }) =>
    (await open()).prune({ dryRun, confirm: (preview) => showAndAsk(preview, !yes && !json) }),
  format(result, { dryRun }) {
    const kept = result.kept.map(({ date, path, reason }) => `keep    ${date}  ${path}: ${reason}`);
    if (result.removed.length === 0) return [...kept, "Nothing to prune."].join("\n");
    if (dryRun) return [...listRemoved(result), ...kept, `Would remove ${total(result)}.`].join("\n");
    return [...kept, result.written ? `Removed ${total(result)}.` : "Nothing was removed."].join("\n");
  },
  notices: ({ retention }) =>
    retention.evidenceDays === 0 ? ["Evidence is kept until you set retention.evidenceDays."] : [],
};

export const personaCommand: CommandSpec<PersonaOptions, PersonaResult> = {
  summary: "get, set or list your private preferences, by exact key",
  writes: true,
  examples: ["memrepo persona list", "memrepo persona set editor Helix", "memrepo persona get editor"],
  declare: (command) => command.argument("<action>", "get, set or list").argument("[key]").argument("[value...]"),
  run: async ({ args: [action, key, ...words], options, open }) =>
    (await open()).persona(action as PersonaAction, key, words.length > 0 ? words.join(" ") : undefined, options),
  format({ entries, key, value, written }) {
    if (written !== undefined) return `${written ? "Set" : "Would set"} ${key} in ${entries[0]?.path}`;
    if (key !== undefined) return value ?? "";
    const lines = entries.map(({ key, value, setBy, evidence }) => {
      return `${key} = ${value} (${setBy === "user" ? "set by you" : `from ${evidence.join(", ")}`})`;
    });
    return lines.join("\n") || 'No entries yet. "memrepo persona set" or "memrepo consolidate" makes them.';
  },
  notices: ({ key, value }) =>
    value === null ? [`No entry has the key "${key}". "memrepo persona list" shows the keys.`] : [],
  hasFailed: ({ value }) => value === null,
};
