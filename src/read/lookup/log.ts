import { resolveCommit } from "../../store/git/base.js";
import { type Commit, readCommits, shallowCommits } from "../../store/git/history.js";
import { readBlobs } from "../../store/git/objects.js";
import { isMemoryPath, isPrivate, LAYER_FOLDERS, layerOf, MEMORIES, TRACKED_LAYERS } from "../../store/layout.js";
import { deriveEvents, type MemoryEvent, type Versions } from "../../store/memory/events.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { type Memory, toMemory } from "../../store/memory/memory.js";
import { findMemory, readMemories } from "../../store/memory/read.js";
import { projectPath, type Root } from "../../store/root.js";
import { MemrepoError, wholeNumber } from "../../text/errors.js";

export interface LogOptions {
  /** The most events to give. Default: 50. */
  limit?: number;
}

export interface LogEvent extends MemoryEvent, Omit<Commit, "changes"> {}

export interface LogResult {
  /** Newest first. */
  events: LogEvent[];
  /** A shallow clone hides part of the history. */
  shallow: boolean;
  warnings: string[];
}

const COMMITS_PER_READ = 200;

export async function log(root: Root, reference: string | undefined, options: LogOptions): Promise<LogResult> {
  const limit = wholeNumber("limit", options.limit ?? 50, 1);
  if (!root.git) {
    throw new MemrepoError(
      "not-in-git",
      `The log comes from git, and ${root.dir} is in no repository. Run git init and commit it.`,
    );
  }
  const hasCommit = resolveCommit(root.git.workTree, "HEAD") !== undefined;
  const folders = TRACKED_LAYERS.map((layer) => projectPath(root, LAYER_FOLDERS[layer]));
  // With -c, a merge shows only what it changed itself; the rest belongs to the commits that it brought in.
  const commits = hasCommit ? readCommits(root.git.workTree, ["--no-renames", "-c"], folders) : [];
  const boundary = shallowCommits(root.git);
  const shallow = commits.some(({ commit }) => boundary.has(commit));
  const whole = commits.filter(({ commit }) => !boundary.has(commit));
  const events = collectEvents(readVersions(root, whole), reference, limit + 1);

  const warnings: string[] = [];
  if (!hasCommit) warnings.push("The repository has no commit yet, so there is no history.");
  if (shallow) warnings.push("This clone is shallow, so older history is missing. Fetch it: git fetch --unshallow");
  if (events.length > limit) warnings.push(`Only the newest ${limit} are shown. Raise --limit for more.`);
  if (reference !== undefined && events.length === 0 && !shallow) {
    const { id, layer } = findMemory(readMemories(root, [...TRACKED_LAYERS, "sessions", "personal"]), reference);
    warnings.push(isPrivate(layer) ? `${id} is private, so git has no history of it.` : `${id} is not committed yet.`);
  }
  return { events: events.slice(0, limit), shallow, warnings };
}

function collectEvents(
  history: Iterable<[Commit, Versions[]]>,
  reference: string | undefined,
  most: number,
): LogEvent[] {
  const ids = new Set([reference?.normalize("NFC")]);
  const events: LogEvent[] = [];
  for (const [{ changes: _, ...commit }, files] of history) {
    for (const { before, after } of files) {
      // A path names its memory, and an edited id is still the same file.
      const isMeant = (after ?? before)?.path === reference || (after !== undefined && ids.has(after.id));
      if (isMeant) for (const version of [before, after]) if (version) ids.add(version.id);
    }
    for (const event of deriveEvents(files)) {
      if (reference === undefined || ids.has(event.id)) events.push({ ...event, ...commit });
    }
    if (events.length >= most) break;
  }
  return events;
}

/** Each commit's memory files, before and after. They are read a batch at a time, so that a limit saves the rest. */
function* readVersions(root: Root, commits: readonly Commit[]): Generator<[Commit, Versions[]]> {
  const prefix = projectPath(root, MEMORIES).length - MEMORIES.length;
  for (let start = 0; start < commits.length; start += COMMITS_PER_READ) {
    const batch = commits.slice(start, start + COMMITS_PER_READ);
    const changes = batch.flatMap((commit) => commit.changes);
    const objects = [...new Set(changes.flatMap(({ before, after }) => [before ?? [], after ?? []].flat()))];
    const blobs = new Map(readBlobs(root.project, objects).map((blob, index) => [objects[index], blob]));
    for (const commit of batch) {
      const files = commit.changes.filter(({ path }) => isMemoryPath(path));
      const read = (path: string, object: string | undefined): Memory | undefined =>
        object === undefined ? undefined : readVersion(path.slice(prefix), blobs.get(object));
      yield [
        commit,
        files.map(({ path, before, after }) => ({ before: read(path, before), after: read(path, after) })),
      ];
    }
  }
}

// A version that was committed broken is still part of the history, under its file's name.
function readVersion(path: string, bytes: Buffer | undefined): Memory | undefined {
  const layer = layerOf(path);
  const file = parseMemoryFile(path, bytes ?? Buffer.alloc(0));
  return file.memory ?? (layer && toMemory(path, layer, {}, file.text));
}
