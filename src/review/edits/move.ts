import { posix } from "node:path";
import { unescape as unescapeUrl } from "node:querystring";
import { listIndexEntries } from "../../check/validate/rules/links.js";
import {
  AGENTS,
  INDEX_FILE,
  isDurable,
  isPrivate,
  LAYER_FOLDERS,
  layerOf,
  MEMORIES,
  TRACKED_LAYERS,
} from "../../store/layout.js";
import { type Draft, renderDraft } from "../../store/memory/draft.js";
import { editFields, editText, removeFields } from "../../store/memory/edit-fields.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { hasGuessedPaths } from "../../store/memory/imported.js";
import { type Memory, textOf } from "../../store/memory/memory.js";
import { layerTree } from "../../store/memory/read.js";
import type { Root } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import { folderTree } from "../../store/tree.js";
import type { Plan } from "../../store/write/plan.js";
import { isYamlMap } from "../../store/yaml/simple.js";
import type { Fields } from "../../store/yaml/write.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { positionAt } from "../../text/lines.js";
import { findObjection } from "../gates/checks.js";
import {
  changeMemory,
  fileChange,
  type PlannedEdit,
  revivalWarnings,
  type Subject,
  type UpkeepResult,
} from "./change.js";

const DESTINATIONS = [...TRACKED_LAYERS, "sessions"] as const;
export type MoveLayer = (typeof DESTINATIONS)[number];

export interface MoveOptions {
  /** An agent, or `all`. `platform` needs an agent, unless the memory names one already. */
  appliesTo?: string;
  dryRun?: boolean;
}

export interface MoveResult extends UpkeepResult {
  /** Its path before. */
  from: string;
}

export async function move(root: Root, id: string, to: MoveLayer, options: MoveOptions): Promise<MoveResult> {
  return changeMemory(root, id, options.dryRun, (subject) => planMove(root, subject, to, options.appliesTo));
}

export function planMove(root: Root, subject: Subject, to: string, appliesTo?: string): PlannedEdit<{ from: string }> {
  const layer = oneOf("layer", to, DESTINATIONS);
  const agent = appliesTo === undefined ? undefined : oneOf("agent", appliesTo, ["all", ...AGENTS]);
  const { memory, bytes, all } = subject;
  const details = { from: memory.path };
  const fields = layerFields(memory, layer, agent);
  const placed = removeFields(bytes, guessedFields(memory, layer));
  if (layer === memory.layer)
    return { plan: [fileChange(memory.path, bytes, editFields(memory.path, placed, fields))], details };

  const path = freePath(root, subject, layer);
  const draft = toDraft(memory, layer, agent);
  const missing = isDurable(layer) && !isDurable(memory.layer) ? missingFields(root, memory, draft) : {};
  const changed = Object.entries(fields).filter(([, value]) => value !== undefined);
  const moved = editFields(memory.path, placed, { ...missing, ...Object.fromEntries(changed) });
  const isPublished = isPrivate(memory.layer) && !isPrivate(layer);
  const objection =
    isPublished && findObjection(draft, { origin: "command", isLayerChosen: true, rules: readPolicy(root).rules });
  return {
    plan: [
      fileChange(path, undefined, moved),
      fileChange(memory.path, bytes, undefined),
      ...planIndexUpdate(root, memory.path, path),
    ],
    details,
    path,
    reasons: objection ? [objection] : [],
    warnings: [
      ...(fields.applies_to && !agent
        ? [`In core it applies to every agent, not only ${memory.appliesTo.join(", ")}.`]
        : []),
      ...linkWarnings(memory, path, all),
      ...(isPrivate(layer) ? revivalWarnings(subject) : []),
    ],
  };
}

/** A move settles what import guessed: in Ring 0 its triggers go, and elsewhere they count as confirmed. A guard needs its paths. */
function guessedFields(memory: Memory, layer: MoveLayer): string[] {
  if (!hasGuessedPaths(memory)) return [];
  const isAlways = (layer === "core" || layer === "platform") && !memory.guard;
  return isAlways ? ["placed_by", "paths", "commands"] : ["placed_by"];
}

/** The fields that must follow the folder. One that is right already stays as it was typed. */
function layerFields({ fields, appliesTo }: Memory, layer: MoveLayer, agent: string | undefined): Fields {
  const isForAll = agent ? agent === "all" : appliesTo.includes("all");
  if (layer === "platform" && isForAll) {
    throw new MemrepoError("invalid-option", "A platform rule is for one agent. Name it with --applies-to.");
  }
  if (layer === "core" && agent && !isForAll) {
    throw new MemrepoError("invalid-option", "A rule for one agent belongs in platform. Move it there instead.");
  }
  const scope = textOf(fields.scope).toLowerCase();
  const fitting: Partial<Record<MoveLayer, string[]>> = {
    core: ["repo", "global"],
    platform: ["runtime"],
    learnings: ["repo", "global", "learning"],
  };
  return {
    layer: isDurable(layer) || fields.layer !== undefined ? layer : undefined,
    scope: fitting[layer]?.includes(scope) ? undefined : fitting[layer]?.[0],
    applies_to: agent ?? (layer === "core" && !isForAll ? "all" : undefined),
  };
}

function freePath(root: Root, { memory, all }: Subject, layer: MoveLayer): string {
  const path = LAYER_FOLDERS[layer] + memory.path.slice(LAYER_FOLDERS[memory.layer].length);
  const fold = (name: string): string => name.normalize("NFC").toLowerCase();
  const clash = layerTree(root, layer).read(path) ? path : all.find((other) => fold(other.path) === fold(path))?.path;
  if (clash) throw new MemrepoError("file-exists", `${clash} is in the way. Rename one of the two files first.`);
  return path;
}

export function toDraft(memory: Memory, layer: Memory["layer"], agent: string | undefined): Draft {
  const { title, summary, body, tags, paths, expires } = memory;
  return {
    ...{ title, summary, body, tags, paths, expires },
    layer: isDurable(layer) ? layer : "learnings",
    type: memory.type || "learning",
    appliesTo: agent ?? (layer === "core" ? "all" : (memory.appliesTo[0] as string)),
    source: [`memrepo move from ${memory.layer}`],
    evidence: ["Stated by its author"],
  };
}

/** Outside the durable layers a header is optional, so a note that moves up gets what it lacks. */
function missingFields(root: Root, memory: Memory, draft: Draft): Fields {
  const { path, bytes } = renderDraft(draft, root.settings.owner, () => false);
  const complete = { ...parseMemoryFile(path, bytes).fields, id: memory.id, created: undefined };
  return Object.fromEntries(Object.entries(complete).filter(([name]) => memory.fields[name] === undefined));
}

const WIKI_LINK = /\[\[([^[\]|#\n]+)/g;
const FILE_LINK = /\]\((?:<([^<>\n#]+)|([^\s()#]+))/g;

/** Makes the index's bullets follow a file, or drops them when it turns private. */
function planIndexUpdate(root: Root, from: string, to: string): Plan {
  const bytes = folderTree(root.dir).read(INDEX_FILE);
  if (!bytes) return [];
  const index = parseMemoryFile(INDEX_FILE, bytes);
  const bullets = listIndexEntries(index).filter(({ target }) => posix.join(MEMORIES, target) === from);
  const numbers = new Set(bullets.map(({ offset }) => positionAt(index.text, offset).line));
  if (numbers.size === 0) return [];
  // Only the layer's folder changes, so the rest stays however it was escaped.
  const folder = new RegExp(String.raw`(?<![\w-])(?<!\w/)${layerOf(from)}/`, "g");
  const follow = (line: string): string => (isPrivate(layerOf(to)) ? "" : line.replace(folder, `${layerOf(to)}/`));
  const edited = editText(bytes, (text) =>
    text
      .split(/(?<=\n|\r(?!\n))/)
      .map((line, offset) => (numbers.has(offset + 1) ? follow(line) : line))
      .join(""),
  );
  return [fileChange(INDEX_FILE, bytes, edited)];
}

/** Names the links that a move breaks: any by path, and those by id when the memory leaves the tracked layers. */
function linkWarnings(memory: Memory, to: string, all: readonly Memory[]): string[] {
  const tracked = all.filter((other) => other !== memory && !isPrivate(other.layer));
  const inward = tracked.filter(
    (other) =>
      linkedFiles(other.body, other.path).includes(memory.path) ||
      (isPrivate(layerOf(to)) && linkedIds(other).includes(memory.id)),
  );
  const fromNewPlace = linkedFiles(memory.body, to);
  const outward = linkedFiles(memory.body, memory.path).filter((path, index) => path !== fromNewPlace[index]);
  return [
    ...inward.map(({ id, path }) => `${id} (${path}) still links to ${memory.id}. Correct or remove that link.`),
    ...outward.map((path) => `Its own link to ${path} is relative to its old folder. Correct it.`),
  ];
}

function linkedIds({ body, supersedes, fields }: Memory): string[] {
  const related = [fields.relations ?? []].flat().map((relation) => (isYamlMap(relation) ? textOf(relation.to) : ""));
  const inBody = [...body.matchAll(WIKI_LINK)].map(([, id = ""]) => id.trim());
  return [...supersedes, ...related, ...inBody].map((id) => id.normalize("NFC"));
}

function linkedFiles(body: string, path: string): string[] {
  return [...body.matchAll(FILE_LINK)]
    .map(([, bracketed, bare = ""]) => bracketed ?? bare)
    .filter((url) => !/^(?:\/|[a-z][a-z+.-]+:)/i.test(url))
    .map((url) => posix.join(posix.dirname(path), unescapeUrl(url)));
}
