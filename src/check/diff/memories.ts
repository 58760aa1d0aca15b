import { isDeepStrictEqual } from "node:util";
import { ringOf } from "../../read/load/ring-zero.js";
import { currentStatus, type Memory, supersededIds } from "../../store/memory.js";

export interface DiffEntry {
  id: string;
  path: string;
  /** Null for a draft, which never loads. */
  ring: number | null;
  /** The agents that it is for, or `["all"]`. */
  agents: string[];
  summary: string;
}

export interface ChangedEntry extends DiffEntry {
  /** The header fields that differ, and `body`. */
  fields: string[];
  before: DiffEntry;
}

export interface RetiredEntry extends DiffEntry {
  /** Its status now, or `deleted`. */
  reason: string;
  supersededBy: string[];
}

export interface MemoryChanges {
  added: DiffEntry[];
  changed: ChangedEntry[];
  retired: RetiredEntry[];
}

/** Compares two versions of a root by id, so that a renamed file is no change. */
export function compareMemories(before: readonly Memory[], after: readonly Memory[]): MemoryChanges {
  const [statusBefore, statusAfter] = [statusesOf(before), statusesOf(after)];
  const earlier = new Map(before.map((memory) => [memory.id, memory]));
  const changes: MemoryChanges = { added: [], changed: [], retired: [] };

  for (const memory of after) {
    const old = earlier.get(memory.id);
    const [was, is] = [statusBefore.get(memory.id), statusAfter.get(memory.id)];
    if (old === undefined || (is === "active" && was !== "active")) changes.added.push(toEntry(memory, is));
    else if (is === was || was !== "active") {
      const fields = differingFields(old, memory);
      if (fields.length > 0) changes.changed.push({ ...toEntry(memory, is), fields, before: toEntry(old, was) });
    }
  }
  for (const memory of before) {
    const is = statusAfter.get(memory.id);
    if (statusBefore.get(memory.id) !== "active" || is === "active") continue;
    const supersededBy = after.filter(({ supersedes }) => supersedes.includes(memory.id)).map(({ id }) => id);
    changes.retired.push({ ...toEntry(memory), reason: is ?? "deleted", supersededBy });
  }
  for (const list of [changes.added, changes.changed, changes.retired])
    list.sort((a, b) => (a.ring ?? 4) - (b.ring ?? 4));
  return changes;
}

export function toEntry(memory: Memory, status = "active"): DiffEntry {
  const { id, path, appliesTo, summary } = memory;
  const ring = status === "active" ? ringOf(memory) : status === "draft" ? null : 3;
  return { id, path, ring, agents: appliesTo, summary };
}

function statusesOf(memories: readonly Memory[]): Map<string, string> {
  const superseded = supersededIds(memories);
  return new Map(memories.map((memory) => [memory.id, currentStatus(memory, superseded)]));
}

function differingFields(before: Memory, after: Memory): string[] {
  const valuesOf = ({ fields, layer, body }: Memory): Record<string, unknown> => ({ ...fields, layer, body });
  const [old, now] = [valuesOf(before), valuesOf(after)];
  return Object.keys({ ...old, ...now }).filter((name) => !isDeepStrictEqual(old[name], now[name]));
}
