import { listProjectFiles } from "../../store/cite/locate-paths.js";
import { type InstructionFile, readInstructions } from "../../store/instructions/files.js";
import type { InstructionSection } from "../../store/instructions/sections.js";
import { AGENTS, INSTRUCTIONS, TRACKED_LAYERS } from "../../store/layout.js";
import { type Details, readDetails } from "../../store/memory/entity.js";
import { type Memory, STATUSES, statusAmong } from "../../store/memory/memory.js";
import { readView, skippedWarnings } from "../../store/memory/read.js";
import { misplacedPath, type Root, toProjectPath } from "../../store/root.js";
import { trustedCommit, type View } from "../../store/view.js";
import { oneOf } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { memoryRules, sectionRules } from "../load/rules.js";
import { type Why, whatIsTold } from "../load/told.js";
import { ANY_AGENT, isForAgent } from "../load/triggers.js";

const LISTABLE = [...TRACKED_LAYERS, INSTRUCTIONS, "sessions", "personal"] as const;

export interface ListOptions {
  /** Default: the four tracked layers, and with `path` also `instructions`. Also `sessions` and `personal`. */
  layer?: List;
  type?: List;
  tag?: List;
  /** Only what an agent is told at this file, or at some file in this folder: in the order in which it comes, each with `why`. */
  path?: string;
  /** Only what is for this agent. Default: what any agent is told. */
  agent?: string;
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
  /** Only with the option `path`: what brings it. */
  why?: Why;
}

export interface ListResult {
  memories: ListedMemory[];
  warnings: string[];
}

export async function list(
  view: View,
  options: ListOptions,
  readersOf: (path: string) => string[],
): Promise<ListResult> {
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
  const agent = options.agent === undefined ? ANY_AGENT : oneOf("agent", options.agent, AGENTS);
  const wanted = memories.filter((memory) => isWanted(entryOf(memory)) && isForAgent(memory, agent));
  const { files, warnings: unread } = layers.includes(INSTRUCTIONS)
    ? readInstructions(view.project, trustedCommit(view))
    : { files: [], warnings: [] };
  const misplaced = asList(options.path).flatMap((path) => misplacedPath(view, path));
  const warnings = [...skippedWarnings(problems), ...unread, ...misplaced, ...view.warnings];

  const at = options.path === undefined ? undefined : { agent, files: filesAt(view, options.path), isEdit: true };
  const byPlace = new Map(wanted.map((memory) => [`${memory.origin}:${memory.path}`, memory]));
  // Which lessons fit the start depends on the others, whatever the filters say.
  const all = at
    ? memoryRules(
        view,
        memories.map((memory) => ({ ...memory, status: statusOf(memory) })),
      )
    : [];
  const rules = all.flatMap((rule) => {
    const memory = byPlace.get(`${rule.origin}:${rule.path}`);
    return memory ? { ...rule, entry: entryOf(memory) } : [];
  });
  const sections = (await sectionRules(files, readersOf, wanted))
    .map((rule) => ({ ...rule, entry: toListedSection(rule, rule) }))
    .filter((rule) => isWanted(rule.entry) && isForAgent(rule, agent));
  const listed = at
    ? whatIsTold([...rules, ...sections], at).map(({ rule, why }) => ({ ...rule.entry, why }))
    : [...wanted.map(entryOf), ...sections.flatMap(({ entry, copies }) => (copies ? [] : entry))];
  return { memories: listed, warnings };
}

function filesAt(root: Root, typed: string): string[] {
  const place = toProjectPath(root, typed).replace(/\/$/, "");
  return [place, ...listProjectFiles(root).filter((file) => place === "." || file.startsWith(`${place}/`))];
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

export function toListedSection(
  { path }: Pick<InstructionFile, "path">,
  { id, lines, title, summary }: InstructionSection,
): ListedMemory {
  const place = { id, path, line: lines[0], layer: INSTRUCTIONS };
  return { ...place, type: "", status: "active", title, summary, tags: [], date: null };
}
