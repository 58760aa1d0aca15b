import { formatBriefOrReceipt, isBriefOrReceipt } from "../../brief/receipt.js";
import type { Receipt } from "../../brief/task.js";
import { formatHistory } from "../../check/guards/history.js";
import type { Finding } from "../../check/validate/result.js";
import type { Brief, CheckOptions, CheckResult, HistoryResult, ValidateOptions, ValidateResult } from "../../index.js";
import { count } from "../../text/lines.js";
import { type CommandSpec, numeric, withBriefFlags } from "../command.js";

const FORMAT_HELP = "text, json, github (annotations) or sarif (default: text)";

/** `lead` goes before the findings in plain text. */
function formatFindings(result: CheckResult, format: string | undefined, lead: string[] = []): string {
  if (format === "json") return JSON.stringify(result, undefined, 2);
  if (format === "sarif") return result.report ?? "";
  if (format === "github") return result.report + summarise(result);
  return [...lead, ...result.findings.map(formatFinding), summarise(result)].join("\n");
}

function formatFinding({ path, line, column, severity, message, rule, excerpt }: Finding): string {
  const source = excerpt === undefined ? "" : `${String(line).padStart(5)} | ${excerpt}\n`;
  return `${path}:${line}:${column}: ${severity}: ${message} [${rule}]\n${source}`;
}

function summarise({ ok, files, findings }: CheckResult): string {
  const errors = findings.filter(({ severity }) => severity === "error").length;
  const tally = `${count(errors, "error")}, ${count(findings.length - errors, "warning")}`;
  return `${ok ? "Passed" : "Failed"}: ${count(files, "file")} checked, ${findings.length > 0 ? tally : "no findings"}.`;
}

export const validateCommand: CommandSpec<ValidateOptions, ValidateResult> = {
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

export const checkCommand: CommandSpec<CheckOptions, CheckResult | HistoryResult | Brief | Receipt> = {
  writes: true,
  summary: "run the memories' guards on what this branch adds",
  examples: [
    "memrepo check",
    "memrepo check --staged",
    "memrepo check --all --format sarif > guards.sarif",
    "memrepo check --history 200",
    "memrepo check --brief",
  ],
  declare: (command) =>
    withBriefFlags(command)
      .option("--base <ref>", "check the lines added since this branch (default: the reviewed branch)")
      .option("--staged", "check the staged lines, as in a pre-commit hook")
      .option("--all", "check every line")
      .option("--history <n>", "say what each guard would have refused in the last n commits", numeric("--history"))
      .option("--strict", "fail on guards that are not merged yet, too")
      .option("--format <name>", FORMAT_HELP),
  run: async ({ open, options }) => (await open()).check(options),
  format(result, { format }) {
    if (isBriefOrReceipt(result)) return formatBriefOrReceipt(result);
    if ("ok" in result) return formatFindings(result, format);
    if (format === "json") return JSON.stringify(result, undefined, 2);
    return (
      result.guards.map((one) => formatHistory(one)).join("\n") || 'No memory has a guard. Try "memrepo check --brief".'
    );
  },
  hasFailed: (result) => "ok" in result && !result.ok,
};
