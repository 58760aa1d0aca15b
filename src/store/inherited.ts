import type { Layer } from "./layout.js";
import { DURABLE_LAYERS } from "./layout.js";
import type { Origin } from "./origins.js";
import { type Memories, readMemories, readTreeMemories } from "./read-memories.js";
import { folderTree } from "./tree.js";
import type { View } from "./view.js";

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

/** The memories of some layers, and the durable ones of the other roots. */
export function readView(view: View, layers: readonly Layer[]): Memories {
  return withInherited(readMemories(view, layers, view.overrides), view.origins);
}
