import { quote, type RootProblem, type RootRule } from "../rule.js";
import { findUnknownSuperseded, looksLikePath } from "../supersedes.js";

export const supersedesMissing: RootRule = {
  id: "supersedes-missing",
  description: "Every id in `supersedes` belongs to a file in the root.",
  severity: "error",
  passing: {
    "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
    "memories/learnings/retries.md": { header: ["supersedes: [old]"] },
  },
  failing: { "memories/learnings/retries.md": { header: ["supersedes: [old]"] } },
  checkRoot: (checked): RootProblem[] =>
    findUnknownSuperseded(checked)
      .filter(({ id }) => !looksLikePath(id))
      .map(({ path, id, at }) => ({
        path,
        at,
        message: `No memory has the id ${quote(id)}. Correct it or remove it; [] means that nothing is superseded.`,
      })),
};
