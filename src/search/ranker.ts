import type { Root } from "../store/root.js";
import type { Query } from "./query.js";
import { type Ranked, rank, type Selection } from "./rank.js";
import type { SearchIndex } from "./search-index.js";

export type Ranker = (
  index: SearchIndex,
  query: Query,
  selection: Selection,
  warnings: string[],
) => Ranked[] | Promise<Ranked[]>;

/** How one `search` or `recall` ranks. What runs on every prompt calls `rank` itself, and so never waits for an endpoint. */
export async function chooseRanker(root: Root): Promise<Ranker> {
  if (root.settings["embeddings.endpoint"] === "" || root.settings["embeddings.weight"] === 0) return rank;
  return (await import("./semantic/ranker.js")).semanticRanker(root);
}
