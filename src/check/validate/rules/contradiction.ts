import { findAlikeMemories } from "../alike.js";
import type { RootProblem, RootRule } from "../rule.js";

const FIRST = { "memories/learnings/port.md": { header: ["summary: The dev server listens on port 3000."] } };
const OTHER_PORT = "summary: The dev server listens on port 4100.";

export const contradiction: RootRule = {
  id: "contradiction",
  description:
    "No two active memories with the same `applies_to` and `paths` have summaries that clash, unless a `differs_from` relation joins them.",
  severity: "warning",
  passing: { ...FIRST, "memories/learnings/server.md": { header: [OTHER_PORT, 'paths: ["admin/**"]'] } },
  failing: { ...FIRST, "memories/learnings/server.md": { header: [OTHER_PORT] } },
  checkRoot: (checked): RootProblem[] =>
    findAlikeMemories(checked)
      .filter(({ verdict }) => verdict === "conflict")
      .map(({ first, second, reason }) => {
        // The reason quotes words of both files.
        const hasSecret = [first, second].some(({ path }) => checked.files.get(path)?.secrets.length);
        return {
          path: second.path,
          at: ["summary"],
          message: `This seems to contradict ${first.path}${hasSecret ? "" : ` (${reason})`}. Let the right one supersede the other, or add a relation of type differs_from if both hold.`,
        };
      }),
};
