import { isDurableMemory } from "../header.js";
import type { FileRule, Problem } from "../rule.js";

export const missingFrontmatter: FileRule = {
  id: "missing-frontmatter",
  description: "A file in `core`, `platform` or `learnings` starts with frontmatter, unless it is a `README.md`.",
  severity: "error",
  passing: { "memories/rollout_summaries/retries.md": "Retry three times.\n" },
  failing: { "memories/learnings/retries.md": "Retry three times.\n" },
  checkFile(file): Problem[] {
    if (!isDurableMemory(file) || file.frontmatter.kind === "closed") return [];
    return [
      {
        message: "The file has no frontmatter. Add the fields between two lines of ---, or write it with memrepo add.",
      },
    ];
  },
};
