import { Option } from "commander";
import type { DiffOptions, DiffResult } from "../../check/diff/diff.js";
import type { CommandSpec } from "../command.js";
import { formatDiff, STYLES } from "../diff-report.js";

export const command: CommandSpec<DiffOptions & { format: keyof typeof STYLES | "json" }, DiffResult> = {
  summary: "show what this branch changes in what agents are told",
  examples: ["memrepo diff", 'memrepo diff --base origin/main --format markdown >> "$GITHUB_STEP_SUMMARY"'],
  declare: (command) =>
    command
      .option("--base <ref>", "default: the reviewed branch")
      .addOption(new Option("--format <format>").choices(["text", "json", "markdown"]).default("text")),
  run: async ({ options, open }) => (await open()).diff(options),
  format: (result, { format }) =>
    format === "json" ? JSON.stringify(result, undefined, 2) : formatDiff(result, STYLES[format]),
  hasFailed: ({ ok }) => !ok,
};
