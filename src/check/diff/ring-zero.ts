import { fitItems, type Size, sizeOf } from "../../read/load/fit.js";
import { ringZeroItems, ringZeroLimit } from "../../read/load/ring-zero.js";
import { AGENTS } from "../../store/layout.js";
import type { Memory } from "../../store/memory.js";
import type { Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import type { Tree } from "../../store/tree.js";
import { type DiffEntry, toEntry } from "./memories.js";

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
