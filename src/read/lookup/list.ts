import { citesOf } from "../../store/cite/citation.js";
import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { type Details, readDetails } from "../../store/entity.js";
import { readView } from "../../store/inherited.js";
import { type Layer, TRACKED_LAYERS } from "../../store/layout.js";
import { type Memory, STATUSES, statusAmong } from "../../store/memory.js";
import { misplacedPath, toProjectPath } from "../../store/project-paths.js";
import { skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { coversAny } from "../load/globs.js";
import { ringOf } from "../load/ring-zero.js";
import { findTrigger } from "../load/triggers.js";

const LISTABLE = [...TRACKED_LAYERS, "sessions", "personal"] as const;

export interface ListOptions {
  /** Default: the four tracked layers. Also `sessions` and `personal`. */
  layer?: List;
  type?: List;
  tag?: List;
  /** Only what an agent is told at this file, or at some file in this folder: Ring 0, and what paths, citations or an `edit` guard bring. */
  path?: string;
  /** Only entities of these kinds. */
  category?: List;
  /** Default: `active`. Also `expired` and `all`. */
  status?: List;
}

export interface ListedMemory extends Details {
  id: string;
  path: string;
  /** The read-only root that it comes from, if it is not the project's own. */
  origin?: string;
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

export async function list(view: View, options: ListOptions): Promise<ListResult> {
  const named = asList(options.layer).map((layer) => oneOf("layer", layer, [...LISTABLE, "all"] as const));
  const layers: readonly Layer[] =
    named.length === 0 ? TRACKED_LAYERS : named.flatMap((layer) => (layer === "all" ? LISTABLE : layer));
  const statuses = asList(options.status ?? "active").map((status) =>
    oneOf("status", status, [...STATUSES, "expired", "all"]),
  );
  // A successor may live in a layer that is not being listed.
  const { memories, problems } = readView(view, [...new Set([...TRACKED_LAYERS, ...layers])]);
  const statusOf = statusAmong(memories);
  const listed = (options.path === undefined ? memories : applyingAt(view, memories, options.path))
    .map((memory) => toListed(memory, statusOf(memory)))
    .filter(({ layer }) => passes(layers, [layer]))
    .filter(({ status }) => statuses.includes("all") || passes(statuses, [status]))
    .filter(({ type, tags }) => passes(options.type, [type]) && passes(options.tag, tags))
    .filter(({ category = "" }) => passes(options.category, [category]));
  const misplaced = asList(options.path).flatMap((path) => misplacedPath(view, path));
  return { memories: listed, warnings: [...skippedWarnings(problems), ...misplaced, ...view.warnings] };
}

function applyingAt(root: Root, memories: readonly Memory[], typed: string): Memory[] {
  const place = toProjectPath(root, typed).replace(/\/$/, "");
  const files = [place, ...listProjectFiles(root).filter((file) => place === "." || file.startsWith(`${place}/`))];
  return memories.filter(
    (memory) =>
      ringOf(memory) === 0 ||
      coversAny(memory.guard?.edit ?? [], files) ||
      (ringOf(memory) === 1 && findTrigger({ paths: memory.paths, cites: citesOf(memory) }, { files })),
  );
}

function passes(filter: List | undefined, values: readonly string[]): boolean {
  const wanted = asList(filter).map((item) => item.toLowerCase());
  return wanted.length === 0 || values.some((value) => wanted.includes(value.toLowerCase()));
}

export function toListed(
  { id, path, origin, layer, type, title, summary, tags, date, fields }: Memory,
  status: string,
): ListedMemory {
  return {
    id,
    path,
    ...(origin && { origin }),
    layer,
    type,
    status,
    title,
    summary,
    tags,
    date: date ?? null,
    ...readDetails(fields),
  };
}
