import { type Item, memoryItem } from "../load/item.js";
import { ringOf } from "../load/ring-zero.js";
import type { Query } from "../search/query.js";
import type { Ranker } from "../search/ranker.js";
import type { Facts, SearchIndex } from "../search/search-index.js";
import { DAILY_SUMMARY, isDurable, SESSION_SUMMARY } from "../store/layout.js";
import type { Root } from "../store/root.js";
import { byCodeUnit } from "../text/lines.js";
import type { Intent } from "./intent.js";

export interface Question {
  query: Query;
  intent: Intent;
  /** Answer as things stood on this day. */
  asOf: string | undefined;
  rank: Ranker;
}

export type MemoryOffers = Record<
  "persona" | "scenarios" | "anchors" | "memories" | "retired" | "crystals" | "sessions",
  Item[]
>;

export const CRYSTAL_WINDOW = 4;
const MOST_HITS = 60;
const MOST_OF_A_KIND = 15;
const MOST_NOTES = 3;
/** A match far behind the best one is a side issue. */
const SHARE_OF_BEST = 0.3;
/** Meaning alone scores too little for that share, so the very nearest are kept as well. */
const VERY_NEAR = 0.8;

/** What the memory files offer for a question, layer by layer. */
export async function offerMemories(
  root: Root,
  index: SearchIndex,
  { query, intent, asOf, rank }: Question,
  warnings: string[],
): Promise<MemoryOffers> {
  const statusOf = (facts: Facts): string => (asOf ? statusOn(index, facts, asOf) : facts.status);
  const isKnown = (facts: Facts): boolean => statusOf(facts) !== "draft";
  const ranked =
    query.terms.size === 0
      ? []
      : await rank(index, query, { accepts: isKnown, limit: MOST_HITS, settings: root.settings }, warnings);
  const hits = ranked
    .filter(({ score, nearness = 0 }) => score >= SHARE_OF_BEST * (ranked[0]?.score ?? 0) || nearness >= VERY_NEAR)
    .map(({ document }) => document);

  const isActive = (document: number): boolean => statusOf(index.facts(document)) === "active";
  const newest = (type: string): number[] =>
    index
      .documentsOfType(type)
      .filter(isActive)
      .sort((first, second) => newestFirst(index.facts(first), index.facts(second)));
  const hitsWhere = (test: (facts: Facts) => boolean): number[] =>
    hits.filter((document) => isActive(document) && test(index.facts(document)));
  const ofType = (type: string): number[] => hitsWhere((facts) => facts.type === type);
  const isOpenEnded = intent === "current" || query.terms.size === 0;
  const window = newest("crystal").slice(0, CRYSTAL_WINDOW);

  // A question about an old decision may share no word with the new one, which must still be the answer.
  const retired = hits.filter((document) => isDurable(index.facts(document).layer) && !isActive(document));
  const successors = retired.flatMap((document) => successorsOf(index, document)).filter(isActive);
  const singles = hitsWhere(
    ({ layer, type = "" }) => isDurable(layer) && !["scenario", "anchor", "crystal"].includes(type),
  );

  const items = (documents: readonly number[]): Item[] =>
    [...new Set(documents)]
      .slice(0, MOST_OF_A_KIND)
      .map((document) => toItem(index, document, statusOf(index.facts(document))));
  return {
    persona: items([
      ...hitsWhere(({ layer }) => layer === "personal"),
      ...newest("persona").filter((document) => index.facts(document).layer === "personal"),
    ]),
    scenarios: items(ofType("scenario")),
    anchors: items([...ofType("anchor"), ...(isOpenEnded ? newest("anchor") : [])]),
    memories: items([...singles.slice(0, 1), ...successors, ...singles]),
    retired: items(intent === "history" && !asOf ? retired : []),
    crystals: items(
      isOpenEnded ? window : ofType("crystal").filter((document) => window.includes(document) || intent === "history"),
    ),
    sessions: items([
      ...hitsWhere(isNote).slice(0, MOST_NOTES),
      ...(isOpenEnded ? newest(SESSION_SUMMARY).slice(0, MOST_NOTES) : []),
    ]),
  };
}

// A daily summary only lists its sessions' notes.
function isNote({ layer, type }: Facts): boolean {
  return (layer === "sessions" || layer === "rollout_summaries") && type !== "crystal" && type !== DAILY_SUMMARY;
}

function toItem(index: SearchIndex, document: number, status: string): Item {
  const facts = index.facts(document);
  const label = [facts.date, status !== "active" && status, facts.id].filter(Boolean).join(", ");
  const item = memoryItem({ ...facts, ...index.text(document) }, status === "active" ? ringOf(facts) : 3, label);
  // The label has the id already.
  return { ...item, brief: item.full.split("\n")[0] ?? "" };
}

/** All that replaced a memory, down the chain. */
function successorsOf(index: SearchIndex, document: number): number[] {
  const found = new Set([document]);
  for (const known of found) for (const next of index.successorsOf(index.facts(known).id)) found.add(next);
  return [...found].slice(1);
}

/** What did not exist yet counts as a draft, and what was replaced only later as active. */
function statusOn(index: SearchIndex, facts: Facts, day: string): string {
  const existed = ({ created, date }: Facts): boolean => (created ?? date ?? day) <= day;
  if (!existed(facts)) return "draft";
  if (facts.status === "expired") return (facts.expires ?? day) >= day ? "active" : "expired";
  const successors = index.successorsOf(facts.id).map((document) => index.facts(document));
  return facts.status === "superseded" && successors.length > 0 && !successors.some(existed) ? "active" : facts.status;
}

function newestFirst(first: Facts, second: Facts): number {
  return byCodeUnit(second.date ?? "", first.date ?? "") || byCodeUnit(second.path, first.path);
}
