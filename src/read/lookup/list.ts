import { copiedText } from "../../search/search.js";
import { citesOf } from "../../store/cite/citation.js";
import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { type InstructionFile, readInstructions } from "../../store/instructions/files.js";
import { reachOf } from "../../store/instructions/reach.js";
import type { InstructionSection } from "../../store/instructions/sections.js";
import { INSTRUCTIONS, TRACKED_LAYERS } from "../../store/layout.js";
import { type Details, readDetails } from "../../store/memory/entity.js";
import { type Memory, STATUSES, statusAmong } from "../../store/memory/memory.js";
import { readView, skippedWarnings } from "../../store/memory/read.js";
import { misplacedPath, type Root, toProjectPath } from "../../store/root.js";
import { trustedCommit, type View } from "../../store/view.js";
import { oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { ringOf } from "../load/told.js";
import { coversAny, findTrigger } from "../load/triggers.js";

const LISTABLE = [...TRACKED_LAYERS, INSTRUCTIONS, "sessions", "personal"] as const;

export interface ListOptions {
  /** Default: the four tracked layers, and with `path` also `instructions`. Also `sessions` and `personal`. */
  layer?: List;
  type?: List;
  tag?: List;
  /** Only what an agent is told at this file, or at some file in this folder: Ring 0, instruction files, and what paths, citations or an `edit` guard bring. */
  path?: string;
  /** Only entities of these kinds. */
  category?: List;
  /** Default: `active`. Also `expired` and `all`. */
  status?: List;
}

export interface ListedMemory extends Details {
  id: string;
  /** Relative to the root. In the layer `instructions`, relative to the project's top. */
  path: string;
  /** Only in the layer `instructions`: the section's first line. */
  line?: number;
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
  const usual = options.path === undefined ? TRACKED_LAYERS : ([...TRACKED_LAYERS, INSTRUCTIONS] as const);
  const layers: ReadonlyArray<(typeof LISTABLE)[number]> =
    named.length === 0 ? usual : named.flatMap((layer) => (layer === "all" ? LISTABLE : layer));
  const statuses = asList(options.status ?? "active").map((status) =>
    oneOf("status", status, [...STATUSES, "expired", "all"]),
  );
  // A successor may live in a layer that is not being listed.
  const { memories, problems } = readView(
    view,
    [...new Set([...TRACKED_LAYERS, ...layers])].filter((layer) => layer !== INSTRUCTIONS),
  );
  const statusOf = statusAmong(memories);
  const entryOf = (memory: Memory): ListedMemory => toListed(memory, statusOf(memory));
  const isWanted = ({ layer, status, type, tags, category = "" }: ListedMemory): boolean =>
    passes(layers, [layer]) &&
    (statuses.includes("all") || passes(statuses, [status])) &&
    passes(options.type, [type]) &&
    passes(options.tag, tags) &&
    passes(options.category, [category]);
  const files = options.path === undefined ? undefined : filesAt(view, options.path);
  const listed = (files ? applyingAt(memories, files) : memories).filter((memory) => isWanted(entryOf(memory)));
  const sections = layers.includes(INSTRUCTIONS)
    ? await listSections(view, files, listed)
    : { memories: [], warnings: [] };
  const misplaced = asList(options.path).flatMap((path) => misplacedPath(view, path));
  return {
    memories: [...listed.map(entryOf), ...sections.memories.filter(isWanted)],
    warnings: [...skippedWarnings(problems), ...sections.warnings, ...misplaced, ...view.warnings],
  };
}

function filesAt(root: Root, typed: string): string[] {
  const place = toProjectPath(root, typed).replace(/\/$/, "");
  return [place, ...listProjectFiles(root).filter((file) => place === "." || file.startsWith(`${place}/`))];
}

function applyingAt(memories: readonly Memory[], files: string[]): Memory[] {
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

export function toListed(memory: Memory, status: string): ListedMemory {
  const { id, path, origin, layer, type, title, summary, tags, date = null, fields } = memory;
  const place = { id, path, ...(origin && { origin }), layer };
  return { ...place, type, status, title, summary, tags, date, ...readDetails(fields) };
}

/** The sections that a host loads at one of some files, or all of them. Those that are `listed` already are left out. */
async function listSections(
  view: View,
  at: readonly string[] | undefined,
  listed: ReadonlyArray<{ summary: string; body: string }>,
): Promise<ListResult> {
  const { files, warnings } = readInstructions(view.project, trustedCommit(view));
  const loaded = files.filter(({ path, text }) => {
    const { when, paths } = reachOf(path, text);
    return at === undefined || when === "always" || coversAny(paths, at);
  });
  if (loaded.length === 0) return { memories: [], warnings };
  const { sectionsOf } = await import("../../store/instructions/sections.js");
  const said = new Set(listed.map(copiedText));
  const memories = loaded.flatMap((file) =>
    sectionsOf(file).flatMap((section) => (said.has(copiedText(section)) ? [] : toListedSection(file, section))),
  );
  return { memories, warnings };
}

export function toListedSection(
  { path }: InstructionFile,
  { id, lines, title, summary }: InstructionSection,
): ListedMemory {
  const place = { id, path, line: lines[0], layer: INSTRUCTIONS };
  return { ...place, type: "", status: "active", title, summary, tags: [], date: null };
}
