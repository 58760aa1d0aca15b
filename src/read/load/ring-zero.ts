import type { Facts } from "../../search/search-index.js";
import { INDEX_FILE } from "../../store/layout.js";
import { findFrontmatter } from "../../store/memory/file.js";
import { projectPath, type Root } from "../../store/root.js";
import type { Settings } from "../../store/settings/definitions.js";
import type { Tree } from "../../store/tree.js";
import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { type Item, type MemoryText, memoryItem, pageItem, type Size, sizeOf } from "./item.js";
import { whatIsTold } from "./told.js";

const MAP_ID = "memory_index";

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
  const rules = whatIsTold(active, { agent, files: [] });
  return rules.map(({ rule }) => ({ ...memoryItem(rule, 0), trigger: "always" }));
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
