import type { CheckResult } from "../check/guards/check.js";
import type { Finding } from "../check/validate/result.js";
import { count } from "../text/lines.js";

export const FORMAT_HELP = "text, json, github (annotations) or sarif (default: text)";

/** `lead` goes before the findings in plain text. */
export function formatFindings(result: CheckResult, format: string | undefined, lead: string[] = []): string {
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
