import { crystalWindow, newestFirst, readDigest } from "../../search/digests.js";
import type { Query } from "../../search/query.js";
import type { Ranker } from "../../search/rank.js";
import type { Facts, SearchIndex } from "../../search/search-index.js";
import { DAILY_SUMMARY, isDurable, SESSION_SUMMARY } from "../../store/layout.js";
import { CRYSTAL, isDigest, isRound, SCENARIO } from "../../store/memory/digest.js";
import { ANCHOR } from "../../store/memory/memory.js";
import { isPersonaEntry, isTrackPath } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { type Item, memoryItem } from "../load/item.js";
import { ringOf } from "../load/told.js";
import type { Offer } from "./allocate.js";

/** What a question is after: where work stands, what happened earlier, or simply a subject. */
export type Intent = "current" | "history" | "topic";

export interface Question {
  query: Query;
  intent: Intent;
  /** Answer as things stood on this day. */
  asOf: string | undefined;
  rank: Ranker;
  /** The ids of the turns that were judged personal, of their replies, and of the notes that quote one. */
  withheld: ReadonlySet<string>;
}

export type MemoryOffers = Record<
  "persona" | "scenarios" | "anchors" | "memories" | "retired" | "crystals" | "sessions",
  Offer[]
>;

const MOST_HITS = 60;
const MOST_OF_A_KIND = 15;
const MOST_NOTES = 3;
const MOST_DIGESTS = 4;
const MOST_NEW = 8;
const BEST_MEMORIES = 2;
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

  const isInForce = (facts: Facts): boolean => statusOf(facts) === "active";
  const isActive = (document: number): boolean => isInForce(index.facts(document));
  const newestOf = (documents: number[]): number[] =>
    documents.filter(isActive).sort((first, second) => newestFirst(index.facts(first), index.facts(second)));
  const newest = (type: string): number[] => newestOf(index.documentsOfType(type));
  const hitsWhere = (test: (facts: Facts) => boolean): number[] =>
    hits.filter((document) => isActive(document) && test(index.facts(document)));
  const ofType = (type: string): number[] => hitsWhere((facts) => facts.type === type);
  const isOpenEnded = intent === "current" || query.terms.size === 0;
  const window = crystalWindow(index, isInForce);

  // A question about an old decision may share no word with the new one, which must still be the answer.
  const retired = hits.filter((document) => isSingle(index.facts(document)) && !isActive(document));
  const successors = retired.flatMap((document) => successorsOf(index, document)).filter(isActive);
  const singles = hitsWhere((facts) => isSingle(facts) && facts.type !== ANCHOR);

  // Its length keeps a scenario's score down, so it also counts when it lists one of the best memories.
  const links = singles.slice(0, BEST_MEMORIES).map((document) => `[[${index.facts(document).id}]]`);
  const scenarios = ranked
    .map(({ document }) => document)
    .filter((document) => index.facts(document).type === SCENARIO && isActive(document))
    .filter((document) => hits.includes(document) || links.some((link) => index.text(document).body.includes(link)));

  const items = (documents: readonly number[]): Offer[] =>
    [...new Set(documents)]
      .slice(0, MOST_OF_A_KIND)
      .map((document) => toItem(index, document, statusOf(index.facts(document))));
  /** The memories that no crystal tells yet. Without them, a fresh clone would hear nothing of the latest work. */
  const sinceCrystals = (): number[] => {
    const last = window[0] === undefined ? "" : (index.facts(window[0]).date ?? "");
    const found: number[] = [];
    for (const document of index.newestIn(["core", "learnings"])) {
      const facts = index.facts(document);
      if (found.length === MOST_NEW || (facts.date ?? "") <= last) break;
      const isNew = (facts.created ?? facts.date ?? "") > last && !facts.origin && isInForce(facts);
      if (isNew && isSingle(facts) && facts.type !== ANCHOR && ringOf(facts) <= 1) found.push(document);
    }
    return found;
  };
  const hitIds = new Set(hits.map((document) => index.facts(document).id));
  /** In brief, a digest has only the lines that the question asks for. */
  const digests = (documents: readonly number[]): Item[] =>
    documents.slice(0, MOST_DIGESTS).flatMap((document) => {
      const [whole, asked] = [undefined, ({ id }: Facts): boolean => !hitIds.has(id)].map((skips) => {
        const text = readDigest(index, document, { isActive: isInForce, skips });
        return text && toItem(index, document, "active", text);
      });
      return whole ? { ...whole, brief: asked?.full ?? whole.brief } : [];
    });
  /** A round's memories are found on their own, so only its weak signals and people's remarks are offered. */
  const rounds = (documents: readonly number[]): Item[] =>
    documents.flatMap((document) => {
      const text = readDigest(index, document, { isActive: isInForce, skips: () => true });
      return text ? toItem(index, document, "active", text) : [];
    });
  return {
    persona: items([
      ...hitsWhere(({ layer, path }) => layer === "personal" && !isTrackPath(path)),
      ...newestOf(index.documentsIn(["personal"]).filter((document) => isPersonaEntry(index.facts(document)))),
    ]),
    scenarios: digests(scenarios),
    anchors: items([...ofType(ANCHOR), ...(isOpenEnded ? newest(ANCHOR) : [])]),
    memories: items([
      ...singles.slice(0, 1),
      ...successors,
      ...singles,
      ...(query.terms.size === 0 ? sinceCrystals() : []),
    ]),
    retired: items(intent === "history" && !asOf ? retired : []),
    crystals: digests(
      isOpenEnded ? window : ofType(CRYSTAL).filter((document) => window.includes(document) || intent === "history"),
    ),
    sessions: items([
      ...hitsWhere((facts) => isNote(facts) && !isRound(facts)).slice(0, MOST_NOTES),
      ...(isOpenEnded ? newest(SESSION_SUMMARY).slice(0, MOST_NOTES) : []),
    ]).concat(rounds(hitsWhere(isRound).slice(0, MOST_NOTES))),
  };
}

function isSingle(facts: Facts): boolean {
  return isDurable(facts.layer) && !isDigest(facts);
}

// A daily summary only lists its sessions' notes.
function isNote({ layer, type }: Facts): boolean {
  return (layer === "sessions" || layer === "rollout_summaries") && type !== CRYSTAL && type !== DAILY_SUMMARY;
}

function toItem(index: SearchIndex, document: number, status: string, text = index.text(document)): Offer {
  const facts = index.facts(document);
  const label = [facts.date, status !== "active" && status, facts.id].filter(Boolean).join(", ");
  const item = memoryItem({ ...facts, ...text }, status === "active" ? ringOf(facts) : 3, label);
  // The label has the id already.
  const brief = item.full.split("\n")[0] ?? "";
  return { ...item, brief, ...(facts.type !== SESSION_SUMMARY && { statement: text.summary }) };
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
  if (facts.status === "deprecated" && day < (facts.retired ?? "")) return "active";
  if (facts.status === "expired") return (facts.expires ?? day) >= day ? "active" : "expired";
  const successors = index.successorsOf(facts.id).map((document) => index.facts(document));
  return facts.status === "superseded" && successors.length > 0 && !successors.some(existed) ? "active" : facts.status;
}
