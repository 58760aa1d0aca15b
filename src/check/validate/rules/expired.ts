import { currentStatus, supersededIds } from "../../../store/memory.js";
import { durableMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";

export const expired: RootRule = {
  id: "expired",
  description: "No memory still says `status: active` after the day in `expires` has ended in UTC.",
  severity: "warning",
  isAdvice: true,
  passing: { "memories/learnings/freeze.md": { header: ["expires: 2020-01-15", "status: deprecated"] } },
  failing: { "memories/learnings/freeze.md": { header: ["expires: 2020-01-15", "status: active"] } },
  checkRoot(checked): RootProblem[] {
    const memories = durableMemories(checked);
    const superseded = supersededIds(memories);
    return memories
      .filter((memory) => memory.status === "active" && currentStatus(memory, superseded) === "expired")
      .map(({ path, expires }) => ({
        path,
        at: ["expires"],
        message: `This memory expired on ${expires} and no longer loads. Retire it, or give it a later date.`,
      }));
  },
};
