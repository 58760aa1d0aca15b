import type { FileRule, Problem } from "../rule.js";

export const unreadableFile: FileRule = {
  id: "unreadable-file",
  description:
    "Every Markdown file can be read: UTF-8 or UTF-16, within the size limit, inside the root, and with frontmatter that is closed and valid YAML. Other commands skip a file that is not. Frontmatter of over 20,000 characters is reported too.",
  severity: "error",
  passing: { "memories/learnings/retries.md": { header: ['title: "Fix: retry loop"'] } },
  failing: { "memories/learnings/retries.md": { header: ["title: Fix: retry loop"] } },
  checkFile: ({ problem }): Problem[] => (problem ? [{ at: problem, message: problem.message }] : []),
};
