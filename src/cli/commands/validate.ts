import type { ValidateOptions, ValidateResult } from "../../check/validate/result.js";
import type { CommandSpec } from "../command.js";
import { FORMAT_HELP, formatFindings } from "../findings.js";

export const command: CommandSpec<ValidateOptions, ValidateResult> = {
  summary: "check the root's files against the schema and the policy",
  writes: true,
  examples: [
    "memrepo validate",
    "memrepo validate --fix --dry-run",
    "memrepo validate --format sarif > memory.sarif",
    "memrepo validate --strict --profile full --policy team-policy.json",
  ],
  declare: (command) =>
    command
      .option("--policy <file>", "use this policy in place of the root's policy.json")
      .option("--profile <name>", "minimal or full (default: the config's, else minimal)")
      .option("--strict", "fail on warnings too")
      .option("--fix", "mend what is mechanical, and complete the frontmatter of hand-written notes")
      .option("--format <name>", FORMAT_HELP),
  run: async ({ open, options }) => (await open()).validate(options),
  format: (result, { format, dryRun }) => formatFindings(result, format, formatFixes(result, dryRun)),
  hasFailed: ({ ok }) => !ok,
};

function formatFixes({ fixed, diff = "" }: ValidateResult, dryRun: boolean | undefined): string[] {
  if (fixed === undefined) return [];
  if (fixed.length === 0) return ["Nothing to fix."];
  const lines = fixed.map(({ path, message }) => `${path}: ${dryRun ? "would fix" : "fixed"}: ${message}`);
  return dryRun ? [diff, ...lines, "", "Nothing was written. After these fixes:"] : [...lines, ""];
}
