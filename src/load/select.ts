import { findRelevant } from "../search/find-relevant.js";
import { type Layer, TRACKED_LAYERS } from "../store/layout.js";
import { currentStatus, type Memory, supersededIds } from "../store/memory.js";
import { readMemories, skippedWarnings } from "../store/read-memories.js";
import type { Review } from "../store/review.js";
import type { Root } from "../store/root.js";
import { folderTree, overlayTree } from "../store/tree.js";
import { byCodeUnit } from "../text/lines.js";
import { coversAny } from "./globs.js";
import { type Item, memoryItem } from "./item.js";
import { latestTurns, namedTurns, workPages } from "./outer-rings.js";
import { byPriority, isForAgent, ringOf, ringZeroItems } from "./ring-zero.js";

export interface Request {
  ring: number;
  agent: string | undefined;
  task: string;
  files: string[];
}

export interface Selected {
  /** In order of priority. */
  items: Item[];
  omitted: Array<{ id: string; reason: string }>;
  warnings: string[];
}

const MOST_RELEVANT = 12;
const MOST_RECENT = 8;
const RETIRED = ["deprecated", "superseded", "expired"];

/** Everything that rings 0 to n offer for a request, before any budget. */
export async function selectItems(
  root: Root,
  { ring, agent, task, files }: Request,
  review: Review,
): Promise<Selected> {
  const { overrides } = review;
  const layers: Layer[] = [...TRACKED_LAYERS, ...(ring >= 2 ? (["sessions"] as const) : [])];
  const { memories, problems } = readMemories(root, layers, overrides);
  const superseded = supersededIds(memories);
  const statusOf = (memory: Memory): string => currentStatus(memory, superseded);
  const offered = memories.filter((memory) => isForAgent(memory, agent));
  const active = offered.filter((memory) => statusOf(memory) === "active");
  const warnings = skippedWarnings(problems);
  const omitted: Selected["omitted"] = [];

  /** Those of a pool that the files or the task select. */
  async function fitting(pool: Memory[], statuses: string[]): Promise<Memory[]> {
    const byPath = pool.filter(({ paths }) => coversAny(paths, files)).sort(byPriority);
    const poolLayers = [...new Set(pool.map(({ layer }) => layer))];
    if (task === "" || pool.length === 0) return byPath;
    const { matches } = await findRelevant(root, task, {
      layers: poolLayers,
      statuses,
      limit: MOST_RELEVANT,
      overrides,
    });
    return [
      ...new Set([...byPath, ...matches.flatMap(({ path }) => pool.find((memory) => memory.path === path) ?? [])]),
    ];
  }

  function withNewest(chosen: Memory[], pool: Memory[]): Memory[] {
    const rest = pool.filter((memory) => !chosen.includes(memory)).sort(newestFirst);
    omitted.push(...rest.slice(MOST_RECENT).map(({ id }) => ({ id, reason: `not among the newest ${MOST_RECENT}` })));
    return [...chosen, ...rest.slice(0, MOST_RECENT)];
  }

  const inRing = (number: number): Memory[] => active.filter((memory) => ringOf(memory) === number);
  const items = ringZeroItems(root, overlayTree(folderTree(root.dir), overrides), active, agent);
  if (ring >= 1) items.push(...(await fitting(inRing(1), ["active"])).map((memory) => memoryItem(memory, 1)));
  if (ring >= 2) {
    const recent = withNewest(await fitting(inRing(2), ["active"]), inRing(2));
    items.push(...workPages(root, review, warnings), ...recent.map((memory) => memoryItem(memory, 2, memory.date)));
  }
  if (ring >= 3) {
    const pool = [...inRing(3), ...offered.filter((memory) => RETIRED.includes(statusOf(memory)))];
    const chosen = await fitting(pool, ["active", ...RETIRED]);
    const history = task === "" ? withNewest(chosen, pool) : chosen;
    items.push(...history.map((memory) => memoryItem(memory, 3, statusOf(memory).replace("active", ""))));
    const turns = task && (await findRelevant(root, task, { layers: ["evidence"], limit: MOST_RELEVANT }));
    items.push(...(turns ? namedTurns(root, turns.matches) : latestTurns(root)));
  }
  return { items, omitted, warnings };
}

function newestFirst(first: Memory, second: Memory): number {
  return byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(first.path, second.path);
}
