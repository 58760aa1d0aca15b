import { DURABLE_LAYERS } from "../store/layout.js";
import type { Root } from "../store/root.js";
import { openView } from "../store/view.js";
import { LIMITS } from "../text/limits.js";
import type { SearchHit } from "./hit.js";

/** The team's active memories that are closest to a text, best first. */
export async function findNearest(root: Root, text: string, limit: number): Promise<SearchHit[]> {
  // Quotation marks would ask for an exact phrase.
  const words = text.slice(0, LIMITS.queryLength).replace(/["“”「」]/g, " ");
  if (words.trim() === "") return [];
  const { search } = await import("./search.js");
  return (await search(await openView(root), words, { limit, layer: DURABLE_LAYERS })).hits;
}
