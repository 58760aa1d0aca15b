import type { Memory } from "../../../store/memory.js";
import { currentMemories } from "../memories.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";
import { knownIds } from "../supersedes.js";

const REPLACED = {
  "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
  "memories/learnings/retries.md": { header: ["supersedes: [old]"] },
};

export const supersedesFork: RootRule = {
  id: "supersedes-fork",
  description:
    "A memory has at most one active successor. Two usually come from branches that each changed the same rule.",
  severity: "error",
  passing: REPLACED,
  failing: { ...REPLACED, "memories/learnings/timeouts.md": { header: ["supersedes: [old]"] } },
  checkRoot(checked): RootProblem[] {
    const successors = new Map<string, Memory>();
    return currentMemories(checked).flatMap((memory) =>
      memory.supersedes.flatMap((older, index) => {
        const first = successors.get(older) ?? memory;
        successors.set(older, first);
        if (first.id === memory.id || !knownIds(checked).has(older)) return [];
        return {
          path: memory.path,
          at: ["supersedes", index],
          message: `${quote(older)} is also superseded by ${first.path}, and both are active. Let one supersede the other, or waive this rule here if the memory was split on purpose.`,
        };
      }),
    );
  },
};
