import { findOutdatedSentence } from "../../../store/outdated-copy.js";
import type { Example, FileRule, Problem } from "../rule.js";
import { quote } from "../rule.js";

const IMPORTED = ["imported: [{ file: AGENTS.md, hash: 0a1b2c3d4e }]", "summary: Retry a failed upload ten times."];
const withBody = (body: string): Example => ({ "memories/learnings/retries.md": { header: IMPORTED, body } });

export const outdatedCopy: FileRule = {
  id: "outdated-copy",
  description:
    "Where an imported body repeats its summary, the two agree. When they do not, agents get the summary's wording in both places.",
  severity: "warning",
  passing: withBody("Retry a failed upload ten times."),
  failing: withBody("Retry a failed upload three times."),
  checkFile({ memory, text, frontmatter }): Problem[] {
    const line =
      memory?.fields.imported &&
      findOutdatedSentence(memory.summary, text.slice(frontmatter.bodyStart).trimStart())?.old;
    if (!line) return [];
    const message = `The body says ${quote(line)}, and agents get the summary's wording in its place. Make the two agree.`;
    return [{ at: text.indexOf(line, frontmatter.bodyStart), message }];
  },
};
