import { oneOf } from "../errors.js";
import { type Layer, TRACKED_LAYERS } from "../store/layout.js";
import { currentStatus, type Memory, STATUSES, supersededIds } from "../store/memory.js";
import { readMemories, skippedWarnings } from "../store/read-memories.js";
import type { Root } from "../store/root.js";
import { asList, type List } from "../text/list.js";

const LISTABLE = [...TRACKED_LAYERS, "sessions", "personal"] as const;

export interface ListOptions {
  /** Default: the four tracked layers. Also `sessions` and `personal`. */
  layer?: List;
  type?: List;
  tag?: List;
  /** Default: `active`. Also `expired` and `all`. */
  status?: List;
}

export interface ListedMemory {
  id: string;
  path: string;
  layer: string;
  type: string;
  status: string;
  title: string;
  summary: string;
  tags: string[];
  date: string | null;
}

export interface ListResult {
  memories: ListedMemory[];
  warnings: string[];
}

export async function list(root: Root, options: ListOptions): Promise<ListResult> {
  const named = asList(options.layer).map((layer) => oneOf("layer", layer, [...LISTABLE, "all"] as const));
  const layers: readonly Layer[] =
    named.length === 0 ? TRACKED_LAYERS : named.flatMap((layer) => (layer === "all" ? LISTABLE : layer));
  const statuses = asList(options.status ?? "active").map((status) =>
    oneOf("status", status, [...STATUSES, "expired", "all"]),
  );
  // A successor may live in a layer that is not being listed.
  const { memories, problems } = readMemories(root, [...new Set([...TRACKED_LAYERS, ...layers])]);
  const superseded = supersededIds(memories);
  const listed = memories
    .map((memory) => toListed(memory, currentStatus(memory, superseded)))
    .filter(({ layer }) => passes(layers, [layer]))
    .filter(({ status }) => statuses.includes("all") || passes(statuses, [status]))
    .filter(({ type, tags }) => passes(options.type, [type]) && passes(options.tag, tags));
  return { memories: listed, warnings: skippedWarnings(problems) };
}

function passes(filter: List | undefined, values: readonly string[]): boolean {
  const wanted = asList(filter).map((item) => item.toLowerCase());
  return wanted.length === 0 || values.some((value) => wanted.includes(value.toLowerCase()));
}

export function toListed({ id, path, layer, type, title, summary, tags, date }: Memory, status: string): ListedMemory {
  return { id, path, layer, type, status, title, summary, tags, date: date ?? null };
}
