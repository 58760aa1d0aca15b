import type { Layer } from "../store/layout.js";
import type { Root } from "../store/root.js";
import type { Overrides } from "../store/tree.js";
import { rankFitting } from "./fit.js";
import { openIndex } from "./open-index.js";
import { parseQuery } from "./query.js";

export interface RelevanceOptions {
  layers: readonly Layer[];
  /** As `currentStatus` gives them. Default: `active`. */
  statuses?: readonly string[];
  limit: number;
  overrides?: Overrides;
}

export interface Relevant {
  /** Best first. The turns of a session share a path and differ in `id`. */
  matches: Array<{ id: string; path: string; score: number }>;
  warnings: string[];
}

/** What really fits a task. Unlike a search, it would rather give nothing than a weak match. */
export async function findRelevant(
  root: Root,
  task: string,
  { layers, statuses = ["active"], limit, overrides }: RelevanceOptions,
): Promise<Relevant> {
  const query = parseQuery(task);
  const { index, warnings } = await openIndex(root, layers, query, overrides);
  const fitting = rankFitting(index, query, {
    accepts: ({ layer, status }) => layers.includes(layer) && statuses.includes(status),
    limit,
  });
  return { matches: fitting.map(({ facts: { id, path }, score }) => ({ id, path, score })), warnings };
}
