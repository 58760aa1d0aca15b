import type { Candidate } from "../../store/private/candidate.js";
import type { Root } from "../../store/root.js";
import { count, fillTemplate, oneLine, shorten } from "../../text/lines.js";
import { codeSpan, escapeMarkdown, markdownTable } from "../../text/markdown/write.js";
import { readPackageFile } from "../../text/package-files.js";
import { withoutForgeCommands, withoutMentions } from "./forge-text.js";

/**
 * The commit report on promoted candidates. It never holds rejected text. As a round's summary it also leaves out the
 * statements that have a file of their own, so that deleting that file in review removes the statement.
 */
export function writeReport(
  candidates: readonly Candidate[],
  files: readonly string[],
  use: "summary" | "description",
): string {
  const asText = (text: string): string => escapeMarkdown(use === "summary" ? text : withoutForgeCommands(text));
  const rows = candidates.map(({ id, state, draft, why, promotion }): string[] => {
    const { decision = "", destination = "", reasons = [], memoryId } = promotion ?? {};
    if (state === "rejected") return [id, "rejected", "none", asText(reasons.join(" "))];
    const name = use === "summary" && memoryId ? codeSpan(memoryId) : asText(draft.summary);
    return [
      `${id}: ${name}`,
      asText(decision),
      asText(destination),
      asText([why.replace(/[.。]?$/, "."), ...reasons].join(" ")),
    ];
  });
  const report = fillTemplate(readPackageFile("templates/commit-report.md"), {
    decisions: markdownTable(["candidate", "decision", "destination", "reason"], rows),
    files: files.map((path) => `- ${codeSpan(path)}`).join("\n") || "Only this summary.",
  });
  if (use === "summary") return report;
  return `${withoutMentions(report)}\nTo reject a memory, delete its file from this pull request.\n`;
}

export function writeTally(candidates: readonly Candidate[]): string {
  const rejected = candidates.filter(({ state }) => state === "rejected").length;
  return `${count(candidates.length - rejected, "candidate")} accepted, ${rejected} rejected`;
}

/** A form with no `{subject}` in it is a prefix. */
export function writeSubject({ settings }: Root, candidates: readonly Candidate[]): string {
  const [only, second] = candidates.filter(({ state }) => state !== "rejected");
  const subject = only && !second ? withoutForgeCommands(shorten(only.draft.title, 60)) : writeTally(candidates);
  const form = oneLine(settings["promote.subject"]);
  return /\{\w+\}/.test(form) ? form.replace(/\{+\w+\}+/, () => subject) : `${form} ${subject}`.trim();
}
