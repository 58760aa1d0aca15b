import { DURABLE_LAYERS } from "./layout.js";
import type { Origin } from "./origins.js";
import { type Memories, readTreeMemories } from "./read-memories.js";
import { folderTree } from "./tree.js";

/** The durable memories of other roots, labelled by origin. */
export function readInherited(origins: readonly Origin[]): Memories {
  const parts = origins.map(({ name, dir }) => ({ name, ...readTreeMemories(folderTree(dir), DURABLE_LAYERS) }));
  return {
    memories: parts.flatMap(({ name, memories }) => memories.map((memory) => ({ ...memory, origin: name }))),
    problems: parts.flatMap(({ name, problems }) =>
      problems.map((problem) => ({ ...problem, path: `${name}: ${problem.path}` })),
    ),
  };
}

export function withInherited(own: Memories, origins: readonly Origin[]): Memories {
  const inherited = readInherited(origins);
  return { memories: [...own.memories, ...inherited.memories], problems: [...own.problems, ...inherited.problems] };
}
