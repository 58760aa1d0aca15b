import type { Memory } from "../../../store/memory.js";
import { durableMemories } from "../memories.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

const MOST_NAMED = 6;

export const supersedesCycle: RootRule = {
  id: "supersedes-cycle",
  description: "No chain of `supersedes` leads back to its start, which would retire every memory in it.",
  severity: "error",
  passing: {
    "memories/learnings/new.md": { header: ["id: new", "supersedes: [old]"] },
    "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
  },
  failing: {
    "memories/learnings/new.md": { header: ["id: new", "supersedes: [old]", "status: superseded"] },
    "memories/learnings/old.md": { header: ["id: old", "supersedes: [new]", "status: superseded"] },
  },
  checkRoot(checked): RootProblem[] {
    const successors = durableMemories(checked).filter(({ supersedes }) => supersedes.length > 0);
    const unvisited = new Map(successors.map((memory) => [memory.id, memory]));
    return successors.flatMap((memory) => (unvisited.delete(memory.id) ? findCycles(memory, unvisited) : []));
  },
};

/** A depth-first walk with its own stack, since a chain may be as long as the root is large. */
function findCycles(start: Memory, unvisited: Map<string, Memory>): RootProblem[] {
  const problems: RootProblem[] = [];
  const trail = [{ memory: start, followed: 0 }];
  const depths = new Map([[start.id, 0]]);
  for (let step = trail.at(-1); step; step = trail.at(-1)) {
    const { id, path, supersedes } = step.memory;
    const index = step.followed++;
    const older = supersedes[index];
    if (older === undefined) {
      depths.delete(id);
      trail.pop();
      continue;
    }
    const [depth, next] = [depths.get(older), unvisited.get(older)];
    if (next) {
      unvisited.delete(older);
      depths.set(older, trail.push({ memory: next, followed: 0 }) - 1);
    } else if (depth !== undefined && older !== id) {
      const named = trail.slice(depth, depth + MOST_NAMED).map(({ memory }) => quote(memory.id));
      const circle = [...named, ...(trail.length - depth > MOST_NAMED ? ["…"] : []), quote(older)].join(" → ");
      const message = `These supersede each other in a circle: ${circle}. Remove the entry that names the newest.`;
      problems.push({ path, at: ["supersedes", index], message });
    }
  }
  return problems;
}
