import { AGENTS, isDurable, isPrivate, LAYER_FOLDERS, TRACKED_LAYERS } from "../../store/layout.js";
import { type Draft, renderDraft } from "../../store/memory/draft.js";
import { editFields, removeFields } from "../../store/memory/edit-fields.js";
import { parseMemoryFile } from "../../store/memory/file.js";
import { hasGuessedPaths } from "../../store/memory/imported.js";
import { type Memory, textOf } from "../../store/memory/memory.js";
import { layerTree } from "../../store/memory/read.js";
import type { Root } from "../../store/root.js";
import { readPolicy } from "../../store/settings/policy.js";
import type { Fields } from "../../store/yaml/write.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { findObjection } from "../gates/checks.js";
import { changeMemory, fileChange, type Subject, type UpkeepResult } from "./change.js";
import { linkWarnings, planIndexUpdate } from "./references.js";
import { revivalWarnings } from "./retire.js";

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
  const layer = oneOf("layer", to, DESTINATIONS);
  const agent = options.appliesTo === undefined ? undefined : oneOf("agent", options.appliesTo, ["all", ...AGENTS]);
  return changeMemory(root, id, options.dryRun, (subject) => {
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
  });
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

function toDraft(memory: Memory, layer: MoveLayer, agent: string | undefined): Draft {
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
