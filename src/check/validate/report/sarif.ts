import { packageVersion } from "../../../text/package-files.js";
import type { Finding } from "../result.js";
import type { Rule } from "../rule.js";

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
