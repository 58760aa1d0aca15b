import { projectPath, type Root } from "../../store/root.js";
import { oneOf } from "../../text/errors.js";
import { packageVersion } from "../../text/package-files.js";
import { type Finding, FORMATS, type ValidateOptions, type ValidateResult } from "./result.js";
import type { Rule } from "./rule.js";
import { RULES } from "./rules/index.js";
import { validate } from "./validate.js";

/** The whole command: mend if asked, check, and report. */
export async function runValidate(root: Root, options: ValidateOptions): Promise<ValidateResult> {
  const format = oneOf("format", options.format ?? "text", FORMATS);
  const check = options.fix ? (await import("./fix/fix.js")).fix : validate;
  const result = await check(root, options);
  const inProject = result.findings.map((finding) => ({ ...finding, path: projectPath(root, finding.path) }));
  if (format === "github") return { ...result, report: toAnnotations(inProject) };
  if (format === "sarif") return { ...result, report: toSarif(RULES, inProject) };
  return result;
}

/** One workflow command a line, which GitHub shows beside the pull request's own lines. Paths start at the project. */
export function toAnnotations(findings: readonly Finding[]): string {
  return findings.map(toAnnotation).join("");
}

function toAnnotation({ path: file, severity, line, column, rule, message }: Finding): string {
  const properties = `file=${escapeProperty(file)},line=${line},col=${column},title=${escapeProperty(`memrepo ${rule}`)}`;
  // The job's log shows only the message, and GitHub annotates only the first ten findings of each severity.
  return `::${severity} ${properties}::${escapeData(`${file}:${line}: ${message}`)}\n`;
}

function escapeData(text: string): string {
  return text.replace(/[%\r\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return text.replace(/[%\r\n:,]/g, encodeURIComponent);
}

type RuleSummary = Pick<Rule, "id" | "description" | "severity">;

/** A SARIF 2.1.0 log, with the optional properties that GitHub's code scanning requires. */
export function toSarif(rules: readonly RuleSummary[], findings: readonly Finding[]): string {
  const run = {
    tool: { driver: { name: "memrepo", version: packageVersion(), rules: rules.map(toDescriptor) } },
    columnKind: "utf16CodeUnits",
    results: findings.map(toResult),
  };
  const log = { $schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] };
  return JSON.stringify(log, undefined, 2);
}

function toDescriptor({ id, description, severity }: RuleSummary): object {
  const text = escapeBraces(description);
  return {
    id,
    shortDescription: { text: text.split(/(?<=\.) (?=[A-Z`])/)[0] },
    fullDescription: { text },
    help: { text },
    defaultConfiguration: { level: severity },
  };
}

function toResult({ path: file, rule, severity, message, line, column }: Finding): object {
  const uri = file.toWellFormed().split("/").map(encodeURIComponent).join("/");
  const region = { startLine: line, startColumn: column, endLine: line, endColumn: column + 1 };
  return {
    ruleId: rule,
    level: severity,
    // In a result's message, square brackets make a link.
    message: { text: escapeBraces(message).replace(/[\\[\]]/g, "\\$&") },
    locations: [{ physicalLocation: { artifactLocation: { uri, uriBaseId: "%SRCROOT%" }, region } }],
  };
}

// A single brace opens a placeholder (SARIF 3.11.5).
function escapeBraces(text: string): string {
  return text.replace(/[{}]/g, "$&$&");
}
