import { coversAny } from "../../read/load/globs.js";
import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { projectReader } from "../../store/cite/read-project.js";
import { Whereabouts } from "../../store/cite/whereabouts.js";
import { ignoredAmong } from "../../store/git/ignored.js";
import type { Memory } from "../../store/memory.js";
import { isOfMemory } from "../../store/project-paths.js";
import type { Root } from "../../store/root.js";

export interface DeadGlob {
  memory: Memory;
  /** Its place in `paths`. */
  index: number;
  glob: string;
  /** A glob that does match: the same one without a slip of typing, or in its folder's new place. */
  instead: string | undefined;
}

/** The globs of memories that match no file of the project. Outside git, nothing is known. */
export function findDeadGlobs(root: Root, active: readonly Memory[]): DeadGlob[] {
  const scoped = active.filter(({ paths }) => paths.length > 0);
  if (scoped.length === 0 || !root.git) return [];
  const files = listProjectFiles(root);
  // A repository that holds only memory is for other projects to extend.
  if (files.every((file) => isOfMemory(root, file))) return [];
  const matches = (glob: string): boolean => coversAny([glob], files);
  const whereabouts = new Whereabouts(root, projectReader(root));

  function findInstead(glob: string): string | undefined {
    const retyped = glob.replace(/[“”‘’"']/g, "").replace(/\\(?![[\](){}?])/g, "/");
    if (retyped !== glob && matches(retyped)) return retyped;
    const start = fixedPart(retyped);
    return whereabouts
      .laterPlaces(start)
      .map((place) => place + retyped.slice(start.length))
      .find(matches);
  }

  const unmatched = [...new Set(scoped.flatMap(({ paths }) => paths))].filter(
    (glob) => !glob.startsWith("!") && !matches(glob),
  );
  // Files that git ignores, such as generated ones, are fair to name.
  const ignored = ignoredAmong(root, unmatched.map(fixedPart).filter(Boolean));
  const dead = new Map(
    unmatched.filter((glob) => !ignored.has(fixedPart(glob))).map((glob) => [glob, findInstead(glob)]),
  );
  return scoped.flatMap((memory) =>
    memory.paths.flatMap((glob, index) => (dead.has(glob) ? { memory, index, glob, instead: dead.get(glob) } : [])),
  );
}

/** The glob's start up to its first wildcard, in whole names. */
function fixedPart(glob: string): string {
  return glob.replace(/\/?[^/]*[*?[{].*|\/$/, "");
}
