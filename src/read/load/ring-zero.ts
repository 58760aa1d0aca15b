import type { Facts } from "../../search/search-index.js";
import { INDEX_FILE } from "../../store/layout.js";
import { isDigest } from "../../store/memory/digest.js";
import { ENTITY } from "../../store/memory/entity.js";
import { findFrontmatter } from "../../store/memory/file.js";
import { rankOf } from "../../store/origins.js";
import { projectPath, type Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import type { Tree } from "../../store/tree.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { byCodeUnit } from "../../text/lines.js";
import { type Item, type MemoryText, memoryItem, pageItem, type Size, sizeOf } from "./item.js";
import { isForAgent } from "./triggers.js";

const MAP_ID = "memory_index";
const HOME_RINGS: Partial<Record<Facts["layer"], number>> = { core: 0, platform: 0, learnings: 1 };

/** The ring of an active memory. Its own `ring` field can only move it outwards. */
export function ringOf({ layer, ring }: Pick<Facts, "layer" | "ring">): number {
  return Math.max(HOME_RINGS[layer] ?? 2, Math.min(Math.trunc(ring ?? 0), 3));
}

type Reach = Pick<Facts, "layer" | "ring" | "type" | "paths" | "commands">;

/** What a session's start tells of, after Ring 0. */
export function isLesson(memory: Reach): boolean {
  return ringOf(memory) === 1 && memory.type !== ENTITY && !isDigest(memory);
}

/** When a memory or a candidate arrives, in a reviewer's words. */
export function describeReach(memory: Reach): string {
  const [ring, triggers] = [ringOf(memory), [...(memory.paths ?? []), ...(memory.commands ?? [])].join(", ")];
  if (memory.layer === "personal" && memory.type === "persona") return "at your starts, with personal.share";
  if (ring !== 1) return ring === 0 ? "always" : "on request";
  if (!isLesson(memory)) return triggers ? `for ${triggers}` : "when a prompt is about it";
  return triggers ? `at the start, and in full for ${triggers}` : "at every start";
}

export function ringZeroLimit(settings: Settings): Size {
  return { tokens: settings["budget.ring0"], bytes: settings["budget.bytes"] };
}

export function wholeSize(items: readonly Item[]): Size {
  return sizeOf(items.map(({ full }) => full).join("\n"));
}

/** What a Ring 0 of this size costs, if it is over its budget. */
export function describeRingZeroCost(size: Size, settings: Settings): string | undefined {
  const limit = ringZeroLimit(settings);
  if (size.tokens <= limit.tokens && size.bytes <= limit.bytes) return undefined;
  return `Ring 0 takes ${size.tokens} tokens (${size.bytes} bytes) of every session, over its budget of ${limit.tokens} tokens or ${limit.bytes} bytes. Hooks give the rest with their next calls, and "memrepo load" shortens it. To cost less, move a rule to learnings and give it paths or commands.`;
}

/** The project's own first, then the most important, then as their sources had them. No date counts, so that confirming a rule does not reorder the text and spoil prompt caches. */
export function byPriority(first: Facts, second: Facts): number {
  return (
    rankOf(first.origin) - rankOf(second.origin) ||
    (second.importance ?? 0.5) - (first.importance ?? 0.5) ||
    byCodeUnit(first.order ?? "", second.order ?? "") ||
    byCodeUnit(first.path, second.path)
  );
}

/** The rules for an agent among the active memories, then the map of the root. */
export function ringZeroItems(
  root: Root,
  tree: Tree,
  active: ReadonlyArray<Facts & MemoryText>,
  agent: string | undefined,
): Item[] {
  const map = readMap(tree);
  const name = `The map of this memory, in ${projectPath(root, INDEX_FILE)}`;
  return [...ringZeroRules(active, agent), ...(map ? [pageItem(MAP_ID, INDEX_FILE, 0, name, map)] : [])];
}

export function ringZeroRules(active: ReadonlyArray<Facts & MemoryText>, agent: string | undefined): Item[] {
  const rules = active.filter((memory) => ringOf(memory) === 0 && isForAgent(memory, agent)).sort(byPriority);
  return rules.map((rule) => ({ ...memoryItem(rule, 0), trigger: "always" }));
}

// Rules matter more than the map, so one that cannot be read is left for `validate` to report.
function readMap(tree: Tree): string {
  try {
    const text = toLf(decodeText(tree.read(INDEX_FILE) ?? Buffer.alloc(0), INDEX_FILE));
    return text
      .slice(findFrontmatter(text).bodyStart)
      .replace(/^\s*# .*/, "")
      .trim();
  } catch (error) {
    if (!(error instanceof MemrepoError)) throw error;
    return "(It cannot be read; run memrepo validate.)";
  }
}
