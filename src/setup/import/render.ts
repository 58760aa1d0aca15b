import { isDurable, LAYER_FOLDERS } from "../../store/layout.js";
import { renderMemoryFile } from "../../store/memory-file.js";
import { draftFields } from "../../store/new-memory.js";
import type { Root } from "../../store/root.js";
import type { Fields } from "../../store/yaml/write.js";
import { localDay } from "../../text/dates.js";
import { isExcerpt } from "../../text/excerpt.js";
import type { Headline } from "../../text/headline.js";
import type { Newcomer } from "./entry.js";

export interface Rendered {
  path: string;
  bytes: Buffer;
}

/** What takes the place of a piece's own text and relations, once the ids of the others are known. */
export interface Linked extends Partial<Headline> {
  relations?: Array<{ type: string; to: string }>;
  isSuperseded?: boolean;
}

export function renderNewcomer(root: Root, newcomer: Newcomer, linked: Linked = {}): Rendered {
  const { id, entry, copies, layer, supersedes, differsFrom } = newcomer;
  const { relations: named = [], isSuperseded, ...text } = linked;
  const all = [entry, ...copies];
  const draft = {
    ...entry.draft,
    ...text,
    layer: isDurable(layer) ? layer : entry.draft.layer,
    source: all.map(({ source }) => source),
    tags: [...new Set(all.flatMap(({ draft }) => draft.tags))],
  };
  const relations = [...named, ...differsFrom.map((to) => ({ type: "differs_from", to }))];
  const day = entry.piece.day ?? localDay();
  const own: Fields = {
    ...draftFields(draft, id, root.settings.owner),
    layer,
    supersedes,
    status: isSuperseded ? "superseded" : entry.hazard ? "draft" : (entry.piece.status ?? "active"),
    created: day,
    // A note on a day's work is found by that day.
    ...(layer === "sessions" && { last_reviewed: day }),
    relations: relations.length > 0 ? relations : undefined,
    waive: entry.hazard && { "pipe-to-shell": `As written in ${entry.file.name}` },
    summary_from: isExcerpt(draft.summary, draft.body) ? "body" : undefined,
    imported: all.map(({ mark }) => mark),
  };
  // A source cannot set what memrepo decides, such as a status or a waiver.
  const further = Object.entries(entry.piece.fields ?? {}).filter(
    ([name]) => own[name] === undefined && !["waive", "relations"].includes(name),
  );
  const bytes = renderMemoryFile({ ...own, ...Object.fromEntries(further) }, draft.body);
  return { path: `${LAYER_FOLDERS[layer]}/${id}.md`, bytes };
}
