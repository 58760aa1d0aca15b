import type { PruneOptions, PruneResult } from "../../learn/prune/prune.js";
import { count } from "../../text/lines.js";
import type { CommandSpec } from "../command.js";
import { printNotice } from "../output.js";

function total({ removed }: PruneResult): string {
  const bytes = removed.reduce((sum, item) => sum + item.bytes, 0);
  return `${count(removed.length, "file")} (${Math.ceil(bytes / 1024)} KB)`;
}

function listRemoved({ removed }: PruneResult): string[] {
  return removed.map(({ date, path }) => `remove  ${date}  ${path}`);
}

/** The list always comes first. Only a person at a terminal is asked. */
async function showAndAsk(preview: PruneResult, mayAsk: boolean): Promise<boolean> {
  printNotice(listRemoved(preview).join("\n"));
  if (!mayAsk || !process.stdin.isTTY || !process.stderr.isTTY) return true;
  const { confirm } = await import("@clack/prompts");
  const message = `Remove ${total(preview)} for good?`;
  return (await confirm({ message, initialValue: false, output: process.stderr })) === true;
}

export const command: CommandSpec<PruneOptions & { yes?: boolean }, PruneResult> = {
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
