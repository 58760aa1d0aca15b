import { durableMemories, listRelations } from "../memories.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";
import { knownIds } from "../supersedes.js";

const RELATED = { "memories/learnings/retries.md": { header: ["relations: [{ type: depends_on, to: timeouts }]"] } };

export const brokenRelation: RootRule = {
  id: "broken-relation",
  description: "The `to` of every entry in `relations` is the id of a file in the root.",
  severity: "error",
  passing: { ...RELATED, "memories/learnings/timeouts.md": { header: ["id: timeouts"] } },
  failing: RELATED,
  checkRoot: (checked): RootProblem[] =>
    durableMemories(checked).flatMap((memory) =>
      listRelations(memory)
        .filter(({ to }) => !knownIds(checked).has(to))
        .map(({ to, at }) => ({
          path: memory.path,
          at,
          message: `No memory has the id ${quote(to)}. Correct it, or remove the relation.`,
        })),
    ),
};
