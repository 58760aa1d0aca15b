import type { Finding } from "../result.js";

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
