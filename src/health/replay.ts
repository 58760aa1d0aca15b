import { type Rule, ringOf, whatIsTold } from "../read/load/told.js";
import { ANY_AGENT, folderOfGlob } from "../read/load/triggers.js";
import { citesOf } from "../store/cite/citation.js";
import { resolveCommit } from "../store/git/base.js";
import { readCommits, shallowCommits } from "../store/git/history.js";
import type { Memory } from "../store/memory/memory.js";
import { isOfMemory, type Root } from "../store/root.js";
import { byCodeUnit } from "../text/lines.js";
import { append, asList, groupBy } from "../text/list.js";
import { withFolders } from "../text/paths.js";

const FOLDER_DEPTH = 2;

export interface FolderUse {
  /** At most two levels deep; `.` for the top. */
  path: string;
  /** How many of the replayed commits changed it. */
  commits: number;
  /** The ids of the memories that its changed files would have brought. */
  memories: string[];
}

export interface Replay {
  commits: number;
  /** For each memory, the commits whose files would have brought it. */
  byMemory: Map<string, number>;
  /** The busiest first. */
  folders: FolderUse[];
}

function folderOfFile(file: string): string {
  return file.split("/").slice(0, -1).slice(0, FOLDER_DEPTH).join("/") || ".";
}

/** Gives a function from a file to the ids of the memories whose paths or citations it matches. */
function memoriesOfFile(active: readonly Memory[]): (file: string) => string[] {
  // Each file is tried only against the memories that name it or a folder above it.
  const byPlace = new Map<string, Rule[]>();
  for (const memory of active.filter((each) => ringOf(each) === 1)) {
    const rule = { ...memory, commands: [], cites: citesOf(memory) };
    for (const place of [...rule.paths.map(folderOfGlob), ...rule.cites.map(({ path }) => path)])
      append(byPlace, place, rule);
  }
  const known = new Map<string, string[]>();
  return (file) => {
    const near = (): Rule[] => [...new Set(["", ...withFolders(file)].flatMap((place) => byPlace.get(place) ?? []))];
    const ids = known.get(file) ?? idsTold(near(), [file]);
    known.set(file, ids);
    return ids;
  };
}

function idsTold(rules: readonly Rule[], files: string[]): string[] {
  return whatIsTold(rules, { agent: ANY_AGENT, files, isEdit: true }).map(({ rule }) => rule.id);
}

/** The files of each of the last commits that changed more than memory. */
export function recentChanges(root: Root, most: number): string[][] {
  const isCode = (file: string): boolean => !isOfMemory(root, file);
  const history =
    root.git && most > 0 && resolveCommit(root.project, "HEAD")
      ? readCommits(root.project, [`--max-count=${most}`, "--no-merges", "--no-renames"])
      : [];
  // The commit at which a shallow clone stops seems to add every file.
  const boundary = root.git ? shallowCommits(root.git) : new Set();
  return history
    .map(({ commit, changes }) => (boundary.has(commit) ? [] : changes.map(({ path }) => path).filter(isCode)))
    .filter((files) => files.length > 0);
}

/** What the files of the last commits would have brought. It needs only git, so it works in a fresh clone. */
export function replayCommits(root: Root, active: readonly Memory[], most: number): Replay {
  const commits = recentChanges(root, most);
  const brought = memoriesOfFile(active);
  const atAnyEdit = idsTold(active, []);
  const byMemory = new Map<string, number>();
  const folders = new Map<string, FolderUse>();
  for (const files of commits) {
    for (const id of new Set([...atAnyEdit, ...files.flatMap(brought)])) byMemory.set(id, (byMemory.get(id) ?? 0) + 1);
    for (const [path, inFolder] of groupBy(files, folderOfFile)) {
      const { commits: earlier = 0, memories = [] } = folders.get(path) ?? {};
      folders.set(path, { path, commits: earlier + 1, memories: asList([...memories, ...inFolder.flatMap(brought)]) });
    }
  }
  const busiest = [...folders.values()].sort(
    (first, second) => second.commits - first.commits || byCodeUnit(first.path, second.path),
  );
  return { commits: commits.length, byMemory, folders: busiest };
}
