import { isDeepStrictEqual } from "node:util";
import { fitItems, type Size, sizeOf } from "../../read/load/item.js";
import { ringZeroItems, ringZeroLimit } from "../../read/load/ring-zero.js";
import { describeReach, ringOf } from "../../read/load/told.js";
import { AGENTS } from "../../store/layout.js";
import { linesBeyond, wholeSectionOf } from "../../store/memory/imported.js";
import { currentStatus, type Memory, supersededIds } from "../../store/memory/memory.js";
import type { Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import type { Tree } from "../../store/tree.js";
import { count, shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";

export interface DiffEntry {
  id: string;
  path: string;
  /** Null for a draft, which never loads. */
  ring: number | null;
  /** The agents that it is for, or `["all"]`. */
  agents: string[];
  summary: string;
  /** Set where it loads at other moments than the memory that it replaces, as in "always → for src/ui/**". */
  reach?: string;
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
    if (old === undefined || (is === "active" && was !== "active")) {
      const reaches = asList([earlier.get(memory.supersedes[0] ?? "") ?? memory, memory].map(describeReach));
      changes.added.push({ ...toEntry(memory, is), ...(reaches.length > 1 && { reach: reaches.join(" → ") }) });
    } else if (is === was || was !== "active") {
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

/** A section's rules replace it together, so one that is deleted in review takes its lines out of memory. */
export function findLostLines({ retired }: MemoryChanges, after: readonly Memory[]): string[] {
  return retired.flatMap(({ id, supersededBy }) => {
    const rules = after.filter((rule) => supersededBy.includes(rule.id));
    const whole = rules.map((rule) => wholeSectionOf(rule, after)).find((section) => section?.id === id);
    const [first, ...rest] = whole ? linesBeyond(whole, rules) : [];
    if (first === undefined) return [];
    const more = rest.length > 0 ? ` and ${count(rest.length, "more line")}` : "";
    return `${id} is divided into rules that lack "${shorten(first, 100)}"${more}. If that still holds, restore its rule.`;
  });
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

/** One side of the comparison. */
export interface Version {
  tree: Tree;
  active: Memory[];
  settings: Settings;
}

export interface RingZeroChange {
  /** `all`, or an agent that has rules of its own. */
  agent: string;
  before: Size;
  after: Size;
  budget: Size;
}

export interface EvictedEntry extends DiffEntry {
  /** The agents that no longer get it, or `["all"]`. */
  evictedFor: string[];
}

/** Ring 0's size for each agent, and the rules that do not fit any more or never will. */
export function compareRingZero(
  root: Root,
  before: Version,
  after: Version,
): { sizes: RingZeroChange[]; evicted: EvictedEntry[] } {
  const named = new Set([...before.active, ...after.active].flatMap(({ appliesTo }) => appliesTo));
  const evicted = new Map<string, EvictedEntry>();
  const sizes = ["all", ...AGENTS.filter((agent) => named.has(agent))].map((agent): RingZeroChange => {
    const fit = ({ tree, active, settings }: Version): ReturnType<typeof fitItems> =>
      fitItems(ringZeroItems(root, tree, active, agent), ringZeroLimit(settings));
    const [old, now] = [fit(before), fit(after)];
    const droppedBefore = new Set(old.dropped.map(({ id }) => id));
    const newlyDropped = new Set(now.dropped.map(({ id }) => id).filter((id) => !droppedBefore.has(id)));
    for (const memory of after.active.filter(({ id }) => newlyDropped.has(id))) {
      const entry = evicted.get(memory.id) ?? { ...toEntry(memory), evictedFor: [] };
      if (!entry.evictedFor.includes("all")) entry.evictedFor.push(agent);
      evicted.set(memory.id, entry);
    }
    return { agent, before: sizeOf(old.text), after: sizeOf(now.text), budget: ringZeroLimit(after.settings) };
  });
  return { sizes, evicted: [...evicted.values()] };
}
