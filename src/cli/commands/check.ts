import type { CheckOptions, CheckResult } from "../../check/guards/check.js";
import type { CommandSpec } from "../command.js";
import { FORMAT_HELP, formatFindings } from "../findings.js";

export const command: CommandSpec<CheckOptions, CheckResult> = {
  summary: "run the memories' text guards on the lines that this branch adds",
  examples: ["memrepo check", "memrepo check --staged", "memrepo check --all --format sarif > guards.sarif"],
  declare: (command) =>
    command
      .option("--base <ref>", "check the lines added since this branch (default: the reviewed branch)")
      .option("--staged", "check the staged lines, as in a pre-commit hook")
      .option("--all", "check every line")
      .option("--strict", "fail on guards that are not merged yet, too")
      .option("--format <name>", FORMAT_HELP),
  run: async ({ open, options }) => (await open()).check(options),
  format: (result, { format }) => formatFindings(result, format),
  hasFailed: ({ ok }) => !ok,
};
