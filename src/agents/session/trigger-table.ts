import { statSync } from "node:fs";
import type { ActiveGuard } from "../../check/guards/guards.js";
import type { Triggers } from "../../read/load/triggers.js";
import { hasStamp } from "../../read/search/storage/stamps.js";
import { readRecords } from "../../store/hook-log.js";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private.js";
import { stampBase } from "../../store/reviewed.js";
import type { Root } from "../../store/root.js";
import { writeWholeFile } from "../../store/whole-file.js";
import { ifPossible } from "../../text/errors.js";

/** Raise it with any change to what the table holds. */
const TABLE_VERSION = 1;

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

export async function openTriggerTable(root: Root): Promise<TriggerTable> {
  const { ino } = statSync(root.dir);
  const path = cachePath(`triggers-${ino}.json`);
  const base = root.git ? stampBase(root, root.git.commonDir) : "";
  const key = JSON.stringify([TABLE_VERSION, root.dir, ino, base, root.settings.trust, root.settings.extends]);
  const [stored] = ifPossible(() => readRecords<TriggerTable>(root, path)) ?? [];
  const isWhole = [stored?.watched, stored?.rows, stored?.onBase, stored?.guards].every(Array.isArray);
  const known = base !== undefined && isWhole && stored?.key === key ? stored : undefined;
  if (known?.watched.every(([file, stamp]) => hasStamp(file, stamp, 0))) return known;
  const { buildTriggerTable } = await import("./build-trigger-table.js");
  const table = await buildTriggerTable(root, key, known?.onBase);
  ifPossible(() => writeWholeFile(preparePrivateFile(root, path), JSON.stringify(table), PRIVATE_FILE_MODE));
  return table;
}
