import { quote, type RootProblem, type RootRule } from "../rule.js";
import { findUnknownSuperseded, looksLikePath } from "../supersedes.js";

export const supersedesPath: RootRule = {
  id: "supersedes-path",
  description: "`supersedes` holds ids, never paths, so that it survives a move.",
  severity: "error",
  passing: {
    "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
    "memories/learnings/retries.md": { header: ["supersedes: [old]"] },
  },
  failing: {
    "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
    "memories/learnings/retries.md": { header: ["supersedes: [learnings/old.md]"] },
  },
  checkRoot: (checked): RootProblem[] =>
    findUnknownSuperseded(checked)
      .filter(({ id }) => looksLikePath(id))
      .map(({ path, id, at }) => ({
        path,
        at,
        message: `${quote(id)} is a path. Write the id from the frontmatter of that file.`,
      })),
};
