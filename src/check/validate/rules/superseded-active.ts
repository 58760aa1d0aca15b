import { supersededIds } from "../../../store/memory.js";
import { durableMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";

const SUCCESSOR = { "memories/learnings/retries.md": { header: ["supersedes: [old]"] } };

export const supersededActive: RootRule = {
  id: "superseded-active",
  description:
    "A memory that another supersedes does not say `status: active`. memrepo would not load it, but an agent that reads the file would follow it.",
  severity: "error",
  passing: { ...SUCCESSOR, "memories/learnings/old.md": { header: ["id: old", "status: superseded"] } },
  failing: { ...SUCCESSOR, "memories/learnings/old.md": { header: ["id: old", "status: active"] } },
  checkRoot(checked): RootProblem[] {
    const memories = durableMemories(checked);
    const successors = new Map<string, string>();
    for (const memory of memories) {
      if (memory.supersedes.length > 0) for (const id of supersededIds([memory])) successors.set(id, memory.path);
    }
    return memories
      .filter(({ id, status }) => status === "active" && successors.has(id))
      .map(({ id, path }) => ({
        path,
        at: ["status"],
        message: `This memory is active, but ${successors.get(id)} supersedes it. Set status: superseded.`,
      }));
  },
};
