import { didYouMean, MemrepoError, systemCode } from "../../text/errors.js";
import { DURABLE_LAYERS, isMemoryPath, isPrivate, LAYER_FOLDERS, type Layer } from "../layout.js";
import type { Origin } from "../origins.js";
import type { Root } from "../root.js";
import { folderTree, type Overrides, overlayTree, type Tree } from "../tree.js";
import type { View } from "../view.js";
import {
  brokenFile,
  describeProblem,
  type FileProblem,
  type MemoryFile,
  oversizedFile,
  parseMemoryFile,
} from "./file.js";
import type { Memory } from "./memory.js";

export interface Memories {
  memories: Memory[];
  /** Files that could not be read, and so are missing from `memories`. */
  problems: FileProblem[];
}

/** The memories of some layers, from disk: tracked layers from the root, private ones from the private folder. */
export function readMemories(root: Root, layers: readonly Layer[], overrides?: Overrides): Memories {
  const parts = layers.map((layer) => readTreeMemories(overlayTree(layerTree(root, layer), overrides), [layer]));
  return { memories: parts.flatMap((part) => part.memories), problems: parts.flatMap((part) => part.problems) };
}

export function layerTree(root: Root, layer: Layer | undefined): Tree {
  return folderTree(isPrivate(layer) ? root.privateDir : root.dir);
}

export function readTreeMemories(tree: Tree, layers: readonly Layer[]): Memories {
  const memories: Memory[] = [];
  const problems: FileProblem[] = [];
  for (const layer of layers) {
    const { files, skipped } = tree.list(LAYER_FOLDERS[layer]);
    for (const { path, reason } of skipped)
      problems.push({ path, line: 1, column: 1, message: `Not read: ${reason}.` });
    for (const path of files.filter(isMemoryPath)) {
      const file = readMemoryFile(tree, path);
      if (file?.memory) memories.push(file.memory);
      if (file?.problem) problems.push(file.problem);
    }
  }
  return { memories, problems };
}

/** Undefined when the file does not exist. */
export function readMemoryFile(tree: Tree, path: string): MemoryFile | undefined {
  try {
    const bytes = tree.read(path);
    return bytes && parseMemoryFile(path, bytes);
  } catch (error) {
    if (error instanceof MemrepoError && error.code === "too-large") return oversizedFile(path);
    if (systemCode(error) === undefined) throw error;
    return brokenFile(path, "", 0, `The file cannot be read (${systemCode(error)}). Check its owner and mode.`);
  }
}

export function skippedWarnings(problems: readonly FileProblem[]): string[] {
  return problems.map((problem) => `Skipped ${describeProblem(problem)}`);
}

/** The codes of the errors of `findMemory`. Their messages may name other memories. */
export const NAMING_ERRORS = ["unknown-id", "duplicate-id", "broken-file"];

/** Finds a memory by its id, or by its path. */
export function findMemory({ memories, problems }: Memories, reference: string): Memory {
  const id = reference.normalize("NFC");
  const matches = memories.filter((memory) => memory.id === id || memory.path === reference);
  const [match, twin] = matches;
  // The project's own come first, and may share an id or a path with another root's.
  if (match && (!twin || twin.origin !== match.origin)) return match;
  if (match) {
    const paths = matches.map(({ path }) => path).join(" and ");
    throw new MemrepoError("duplicate-id", `The id "${id}" is in ${paths}. Name one by its path, or change one id.`);
  }
  const broken = problems.find(({ path }) => path === reference || path.normalize("NFC").endsWith(`/${id}.md`));
  if (broken) throw new MemrepoError("broken-file", describeProblem(broken));
  const ids = memories.map((memory) => memory.id);
  const hint = didYouMean(id, ids) || ' "memrepo list" shows the ids.';
  const unread = problems[0] ? ` It may be in a file that cannot be read: ${describeProblem(problems[0])}` : "";
  throw new MemrepoError("unknown-id", `No memory has the id "${id}".${hint}${unread}`);
}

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
