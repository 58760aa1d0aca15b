import { join } from "node:path";
import {
  type ActiveGuard,
  findGuardingBase,
  guardsOnBase,
  localGuards,
  toActiveGuards,
} from "../check/guards/guards.js";
import { ringOf } from "../read/load/told.js";
import type { Triggers } from "../read/load/triggers.js";
import { isScoped, readWaiting } from "../read/load/waiting.js";
import type { Facts } from "../search/search-index.js";
import { takeStamp } from "../search/storage/stamps.js";
import { withIndex } from "../search/with-index.js";
import { newestBase } from "../store/git/base.js";
import { MEMORIES, TRACKED_LAYERS } from "../store/layout.js";
import type { Memory } from "../store/memory/memory.js";
import { readMemoryFile } from "../store/memory/read.js";
import { INBOX_FOLDER } from "../store/private/inbox.js";
import { cachePath } from "../store/private/places.js";
import type { Root } from "../store/root.js";
import { folderTree, overlayTree } from "../store/tree.js";
import { openView, type View } from "../store/view.js";
import { groupBy } from "../text/list.js";

/** All that a tool hook needs to know that it has nothing to say, which is most of the time. */
export interface TriggerTable {
  /** Made of inodes and times of this checkout, so a table that came with a clone never has it. */
  key: string;
  /** Files and folders with their stamps. When one changes, the table is built again. */
  watched: Array<[path: string, stamp: number[]]>;
  /** Memories with the same triggers share a row. */
  rows: Array<Triggers & { appliesTo?: string[] | undefined; ids: string[] }>;
  /** Kept apart, since reading the base is slow and it seldom moves. */
  onBase: ActiveGuard[];
  /** Those that are not on the base. */
  guards: ActiveGuard[];
}

/** Beyond this, an edit inside a file shows at the next prompt, whose look at every file renews the index. */
const MOST_WATCHED_FILES = 300;

export async function buildTriggerTable(
  root: Root,
  key: string,
  knownOnBase: ActiveGuard[] | undefined,
): Promise<TriggerTable> {
  const { files, folders } = folderTree(root.dir).list(MEMORIES);
  const startedAt = Date.now();
  const stamp = (path: string): [string, number[]] => [path, takeStamp(path, startedAt)];
  const own = [...folders, ...(files.length <= MOST_WATCHED_FILES ? files : [])].map((path) =>
    stamp(join(root.dir, path)),
  );
  const inbox = stamp(join(root.privateDir, INBOX_FOLDER));

  // Another branch may have the same files, and yet another fork point.
  if (root.git) own.push(stamp(join(root.git.gitDir, "HEAD")));

  const view = await openView(root);
  const onBase =
    knownOnBase ?? guardsOnBase(root, newestBase(root.project, await findGuardingBase(root), view.isStrict));
  const facts = await withIndex(view, TRACKED_LAYERS, (index) =>
    index.documentsWithTriggers().map((document) => index.facts(document)),
  );
  const active = facts.filter(({ status }) => status === "active");
  const triggersOf = ({
    paths,
    commands,
    cites,
    appliesTo,
  }: Triggers & Pick<Facts, "appliesTo">): Omit<TriggerTable["rows"][number], "ids"> => ({
    paths,
    commands,
    cites: cites?.map(({ path }) => ({ path })),
    appliesTo,
  });
  const { lessons } = await readWaiting(view, []);
  const groups = groupBy<Pick<Facts, "id" | "appliesTo"> & Triggers, string>(
    [...active.filter((memory) => ringOf(memory) === 1), ...lessons.filter(isScoped)],
    (memory) => JSON.stringify(triggersOf(memory)),
  );
  const guarded = active.filter(({ guard }) => guard).flatMap((memory) => readGuarded(view, memory) ?? []);
  return {
    key,
    watched: [...own, inbox, stamp(join(root.privateDir, cachePath("search")))],
    rows: [...groups.values()].map((group) => ({ ...triggersOf(group[0] as Facts), ids: group.map(({ id }) => id) })),
    onBase,
    guards: [
      ...localGuards(view, onBase, guarded),
      ...toActiveGuards(
        lessons.map((lesson) => ({
          ...lesson,
          summary: `(${lesson.label}) ${lesson.summary}`,
          expires: lesson.expires,
          guard: lesson.guard,
          fields: {},
        })),
        false,
      ),
    ],
  };
}

function readGuarded(view: View, { path, origin }: Facts): Memory | undefined {
  const other = view.origins.find(({ name }) => name === origin);
  const tree = other ? folderTree(other.dir) : overlayTree(folderTree(view.dir), view.overrides);
  const memory = readMemoryFile(tree, path)?.memory;
  return memory && { ...memory, origin };
}
