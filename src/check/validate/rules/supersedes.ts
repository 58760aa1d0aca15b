import { type Memory, supersededIds } from "../../../store/memory/memory.js";
import {
  currentMemories,
  durableMemories,
  findUnknownSuperseded,
  knownIds,
  listSuperseded,
  looksLikePath,
} from "../memories.js";
import { type FileRule, memoryWith, type Problem, quote, type RootProblem, type RootRule } from "../rule.js";

const REPLACED = {
  "memories/learnings/old.md": { header: ["id: old", "status: superseded"] },
  "memories/learnings/retries.md": { header: ["supersedes: [old]"] },
};

const supersedesMissing: RootRule = {
  id: "supersedes-missing",
  description: "Every id in `supersedes` belongs to a file in the root.",
  severity: "error",
  passing: REPLACED,
  failing: memoryWith("supersedes: [old]"),
  checkRoot: (checked): RootProblem[] =>
    findUnknownSuperseded(checked)
      .filter(({ id }) => !looksLikePath(id))
      .map(({ path, id, at }) => ({
        path,
        at,
        message: `No memory has the id ${quote(id)}. Correct it or remove it; [] means that nothing is superseded.`,
      })),
};

const supersedesPath: RootRule = {
  id: "supersedes-path",
  description: "`supersedes` holds ids, never paths, so that it survives a move.",
  severity: "error",
  passing: REPLACED,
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

const supersedesSelf: FileRule = {
  id: "supersedes-self",
  description: "A memory does not supersede itself.",
  severity: "error",
  passing: memoryWith("id: retries", "supersedes: []"),
  failing: memoryWith("id: retries", "supersedes: [retries]"),
  checkFile: (file): Problem[] =>
    listSuperseded(file)
      .filter(({ id }) => id === file.memory?.id)
      .map(({ id, at }) => ({
        at,
        message: `${quote(id)} supersedes itself. Name the older memory, or remove the entry.`,
      })),
};

const supersedesFork: RootRule = {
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

const SUCCESSOR = memoryWith("supersedes: [old]");

const supersededActive: RootRule = {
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

const MOST_NAMED = 6;

const supersedesCycle: RootRule = {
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

export const SUPERSEDES_RULES = [
  supersedesMissing,
  supersedesPath,
  supersedesSelf,
  supersedesFork,
  supersededActive,
  supersedesCycle,
];
