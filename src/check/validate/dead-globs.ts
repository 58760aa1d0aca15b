import { coversAny } from "../../read/load/globs.js";
import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { projectReader } from "../../store/cite/read-project.js";
import { Whereabouts } from "../../store/cite/whereabouts.js";
import type { PathChange } from "../../store/git/history.js";
import { tryGit } from "../../store/git/run.js";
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
  let renames: PathChange[] | undefined;

  function findInstead(glob: string): string | undefined {
    const retyped = glob.replace(/[“”‘’"']/g, "").replace(/\\(?![[\](){}?])/g, "/");
    if (retyped !== glob && matches(retyped)) return retyped;
    renames ??= new Whereabouts(root, projectReader(root)).renames();
    return followRenames(retyped, renames, matches);
  }

  const dead = new Map<string, string | undefined>();
  for (const glob of new Set(scoped.flatMap(({ paths }) => paths))) {
    // Files that git ignores, such as generated ones, are fair to name.
    const isAlive = glob.startsWith("!") || matches(glob) || isIgnoredPlace(root, glob);
    if (!isAlive) dead.set(glob, findInstead(glob));
  }
  return scoped.flatMap((memory) =>
    memory.paths.flatMap((glob, index) => (dead.has(glob) ? { memory, index, glob, instead: dead.get(glob) } : [])),
  );
}

/** The glob's start up to its first wildcard, in whole names. */
function fixedPart(glob: string): string {
  return glob.replace(/\/?[^/]*[*?[{].*|\/$/, "");
}

function isIgnoredPlace({ project }: Root, glob: string): boolean {
  const place = fixedPart(glob);
  const ask = ["check-ignore", "--no-index", "--", place, `${place}/`];
  return place !== "" && tryGit(project, ask, { env: { GIT_LITERAL_PATHSPECS: "0" } }) !== undefined;
}

/** `renames` are newest first, so they are replayed from the end. */
function followRenames(
  glob: string,
  renames: readonly PathChange[],
  matches: (glob: string) => boolean,
): string | undefined {
  const start = fixedPart(glob);
  let place = start;
  for (const { path, renamedFrom = "" } of renames.toReversed()) {
    const below = renamedFrom.slice(place.length);
    if (`${renamedFrom}/`.startsWith(`${place}/`) && path.endsWith(below) && !matches(place + glob.slice(start.length)))
      place = path.slice(0, path.length - below.length);
  }
  const moved = place + glob.slice(start.length);
  return place !== start && matches(moved) ? moved : undefined;
}
