import { isDurable } from "../../store/layout.js";
import { folderTree, overlayTree, type Tree } from "../../store/tree.js";
import type { View } from "../../store/view.js";
import { decodeText } from "../../text/encoding.js";
import { byCodeUnit } from "../../text/lines.js";
import type { Query } from "../search/query.js";
import type { Facts, SearchIndex } from "../search/search-index.js";

/** An entity's file, not yet parsed. */
export interface EntityFile {
  facts: Facts;
  bytes: Buffer;
  text: string;
}

/** The index holds no relations, so some files must be read. This bounds the time that takes. */
export const MOST_FILES = 200;

/** Reads the files of these entities; if there are too many, of those that have most of the query's words. */
export function readEntityFiles(
  { dir: rootDir, overrides, origins }: View,
  index: SearchIndex,
  entities: readonly number[],
  query: Query,
): EntityFile[] {
  const trees = new Map<string | undefined, Tree>(origins.map(({ name, dir }) => [name, folderTree(dir)]));
  trees.set(undefined, overlayTree(folderTree(rootDir), overrides));
  return (entities.length > MOST_FILES ? closestTo(query, index, entities) : entities).flatMap((document) => {
    const facts = index.facts(document);
    const bytes = isDurable(facts.layer) ? trees.get(facts.origin)?.read(facts.path) : undefined;
    return bytes ? { facts, bytes, text: decodeText(bytes, facts.path) } : [];
  });
}

function closestTo({ terms }: Query, index: SearchIndex, entities: readonly number[]): number[] {
  const totals = new Float64Array(index.size);
  for (const term of terms.keys()) {
    const { documents, scores } = index.postings(term);
    for (let at = 0; at < documents.length; at++) {
      const document = documents[at] as number;
      totals[document] = (totals[document] ?? 0) + (scores[at] ?? 0);
    }
  }
  return entities
    .map((document) => ({ document, total: totals[document] ?? 0, path: index.facts(document).path }))
    .sort((first, second) => second.total - first.total || byCodeUnit(first.path, second.path))
    .slice(0, MOST_FILES)
    .map(({ document }) => document);
}
