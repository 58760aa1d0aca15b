import { type SearchLayer, TRACKED_LAYERS } from "../../store/layout.js";
import { shortHash } from "../../text/hash.js";
import { memoryText } from "../documents.js";
import type { Ranked, Selection } from "../rank.js";
import type { SearchIndex } from "../search-index.js";

const GROUPS: Record<string, readonly SearchLayer[]> = {
  tracked: TRACKED_LAYERS,
  instructions: ["instructions"],
  personal: ["personal"],
  sessions: ["sessions"],
  evidence: ["evidence"],
};
/** A search reads every text and vector of a group. Of a larger one, it compares only the best hits by words. */
const LARGEST_GROUP = 20_000;
/** Vectors kept beyond those in use, for other branches and earlier queries. */
const SPARE_VECTORS = 1000;
const KEY_LENGTH = 20;

/** The documents of one group that a query is compared with. Each group has a cache file of its own. */
export interface Pool {
  name: string;
  members: Array<{ document: number; key: string; text: string }>;
  /** Set when the group is too large to compare whole: its size. */
  drawnFrom: number | undefined;
  /** How many vectors are worth keeping. */
  capacity: number;
}

/** Only what `accepts` lets through is in a pool, so nothing else is ever sent. */
export function listPools(index: SearchIndex, accepts: Selection["accepts"], byWords: readonly Ranked[]): Pool[] {
  return Object.entries(GROUPS).map(([name, layers]): Pool => {
    const all = index.documentsIn(layers);
    const isWhole = all.length <= LARGEST_GROUP;
    const documents = isWhole
      ? all.filter((document) => accepts(index.facts(document), document))
      : byWords.filter(({ facts }) => layers.includes(facts.layer)).map(({ document }) => document);
    const members = documents
      .map((document) => ({ document, text: textOf(index, document) }))
      .filter(({ text }) => text.trim() !== "")
      .map((member) => ({ ...member, key: shortHash(member.text, KEY_LENGTH) }));
    const capacity = (isWhole ? all.length : members.length) + SPARE_VECTORS;
    return { name, members, drawnFrom: isWhole ? undefined : all.length, capacity };
  });
}

export function describeLimits(pools: readonly Pool[]): string[] {
  return pools
    .filter(({ drawnFrom }) => drawnFrom !== undefined)
    .map(
      ({ name, drawnFrom }) =>
        `There are ${drawnFrom} ${name} texts. Above ${LARGEST_GROUP}, only a query's best hits by words are compared by meaning.`,
    );
}

function textOf(index: SearchIndex, document: number): string {
  const { layer, speaker } = index.facts(document);
  const text = index.text(document);
  if (layer !== "evidence") return memoryText(text).whole;
  return speaker ? `${speaker}: ${text.body}` : text.body;
}
