import { findOutdatedSentence } from "../../../store/outdated-copy.js";
import type { Example, FileRule, Problem } from "../rule.js";
import { quote } from "../rule.js";

const IMPORTED = ["summary_from: body", "summary: Retry a failed upload ten times."];
const withBody = (body: string): Example => ({ "memories/learnings/retries.md": { header: IMPORTED, body } });

export const outdatedCopy: FileRule = {
  id: "outdated-copy",
  description:
    "Where import took the summary from the body (`summary_from: body`), the two agree. When they do not, agents get the summary's wording in both places.",
  severity: "warning",
  passing: withBody("Retry a failed upload ten times."),
  failing: withBody("Retry a failed upload three times."),
  checkFile({ memory, text, frontmatter }): Problem[] {
    const line =
      memory && findOutdatedSentence(memory.fields, memory.summary, text.slice(frontmatter.bodyStart).trimStart())?.old;
    if (!line) return [];
    const message = `The body says ${quote(line)}, and agents get the summary's wording in its place. Make the two agree.`;
    return [{ at: text.indexOf(line, frontmatter.bodyStart), message }];
  },
};
