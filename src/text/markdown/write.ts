import { oneLine } from "../lines.js";

/** Text that shows as typed in a Markdown line or table cell: no markup, link, image or HTML comes alive. */
export function escapeMarkdown(text: string): string {
  return oneLine(text)
    .replace(/[\\`*[\]<>|~]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, "\\$&")
    .replace(/^[#+=-]/, "\\$&");
}

export function codeSpan(text: string): string {
  const line = oneLine(text).replaceAll("|", "\\|");
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

/** Cells must be escaped already. */
export function markdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  return [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** Like `escapeMarkdown`, but a code span stays one: inside it nothing comes alive anyway. */
export function escapeProse(text: string): string {
  const spans = oneLine(text).split(/((?<![`\\])`[^`]+`(?!`))/);
  const escapeKeepingSpaces = (part: string): string => part.replace(/\S(?:.*\S)?/, escapeMarkdown);
  return spans.map((part, at) => (at % 2 === 1 ? part : escapeKeepingSpaces(part))).join("");
}
