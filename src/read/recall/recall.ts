import { tokenize } from "../../language/tokenize/index.js";
import { isDigest } from "../../store/digest.js";
import { isForTeam } from "../../store/inbox/candidate.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { LAYER_FOLDERS, type Layer, TRACKED_LAYERS } from "../../store/layout.js";
import type { View } from "../../store/view.js";
import { dayOption } from "../../text/dates.js";
import { wholeNumber } from "../../text/errors.js";
import { fitItems } from "../load/fit.js";
import { type Item, lineItem } from "../load/item.js";
import { type LoadResult, toLoadResult } from "../load/result.js";
import { markReviewed } from "../load/reviewed.js";
import { markStale } from "../load/stale.js";
import { applyVerdicts } from "../load/verdicts.js";
import { handoffItems } from "../load/work-pages.js";
import { keepEnds, parseQuery } from "../search/query.js";
import { chooseRanker } from "../search/ranker.js";
import { withIndex } from "../search/with-index.js";
import { allocate, type Offer } from "./allocate.js";
import { offerFacts } from "./facts.js";
import { type Intent, readIntent } from "./intent.js";
import { offerMemories, type Question } from "./memories.js";
import { latestTurns, matchingTurns } from "./turns.js";

export interface RecallOptions {
  /** In tokens. Default: the setting `budget.recall`. */
  budget?: number;
  /** Answer as things stood on this day. */
  asOf?: string;
}

export type RecallResult = LoadResult;

/** The layers in the order in which they get the budget: a heading, and a share for each intent. */
const LAYERS = {
  persona: ["About you", { current: 1, history: 1, topic: 1 }],
  scenarios: ["Scenarios", { current: 1, history: 2, topic: 3 }],
  memories: ["Memories", { current: 2, history: 4, topic: 6 }],
  facts: ["Facts", { current: 0, history: 1, topic: 1 }],
  anchors: ["Anchors", { current: 1, history: 1, topic: 1 }],
  handoff: ["Hand-off", { current: 5, history: 1, topic: 1 }],
  retired: ["No longer in force", { current: 0, history: 2, topic: 0 }],
  crystals: ["Recent rounds", { current: 3, history: 2, topic: 1 }],
  candidates: ["Waiting for review, not yet rules", { current: 1, history: 1, topic: 1 }],
  sessions: ["Sessions and notes", { current: 3, history: 3, topic: 1 }],
  latest: ["How the latest session ended", { current: 3, history: 0, topic: 0 }],
  turns: ["What was said", { current: 1, history: 6, topic: 5 }],
} satisfies Record<string, [string, Record<Intent, number>]>;

/** "What happened before?": one text, within a budget, drawn from every layer. */
export async function recall(root: View, typed: string, options: RecallOptions): Promise<RecallResult> {
  const budget = wholeNumber("budget", options.budget ?? root.settings["budget.recall"], 1);
  const { warnings } = root;
  const { intent, subject } = readIntent(keepEnds(typed, warnings));
  const question: Question = {
    query: parseQuery(subject),
    intent,
    asOf: options.asOf === undefined ? undefined : dayOption("--as-of", options.asOf),
    rank: await chooseRanker(root),
  };
  const isOpenEnded = intent === "current" || question.query.terms.size === 0;
  /** What is true only today has no place in an answer about an earlier day. */
  const ofToday = (items: Item[]): Item[] =>
    items.filter(({ full }) => !question.asOf && (isOpenEnded || isAbout(question, full)));

  const mayShare = root.settings["personal.share"];
  const layers: Layer[] = [...TRACKED_LAYERS, "sessions", ...(mayShare ? (["personal"] as const) : [])];
  const [files, unread] = await withIndex(root, layers, async (index, notices) => {
    const memories = await offerMemories(root, index, question, notices);
    const facts = await offerFacts(root, index, { ...question, subject }, notices);
    return [{ ...memories, facts }, notices] as const;
  });
  warnings.push(...unread);
  const isOfWork = !mayShare && files.memories.length > 0;
  const box = new Inbox(root);
  const offers: Record<keyof typeof LAYERS, Offer[]> = {
    ...files,
    sessions: applyVerdicts(files.sessions, box),
    handoff: ofToday(handoffItems(root, warnings)).map((note) => ({ ...note, statement: note.full })),
    candidates: ofToday(waitingCandidates(box, mayShare)),
    latest: isOpenEnded ? applyVerdicts(ofToday(await latestTurns(root)), box) : [],
    turns: applyVerdicts(await matchingTurns(root, question, isOfWork, warnings), box),
  };

  const sources = (Object.keys(LAYERS) as Array<keyof typeof LAYERS>).map((name) => {
    const [section, shares] = LAYERS[name];
    const isDigests = name === "scenarios" || name === "crystals";
    return { share: shares[intent], isDigests, items: offers[name].map((item) => ({ ...item, section })) };
  });
  const { items, repeats } = allocate(sources, budget);
  const fitted = fitItems(markReviewed(root, await markStale(root, items)), {
    tokens: budget,
    bytes: Number.POSITIVE_INFINITY,
  });
  return toLoadResult(
    fitted,
    repeats.map(({ id }) => ({ id, reason: "said already" })),
    warnings,
  );
}

/** It shares at least half of a short question's words, or three of a long one's. */
function isAbout({ query }: Question, text: string): boolean {
  const terms = new Set(tokenize(text));
  const shared = query.words.filter(
    (word) => word.filter((term) => terms.has(term)).length >= Math.min(word.length, 3),
  );
  return shared.length >= Math.min(3, query.words.length / 2);
}

function waitingCandidates(box: Inbox, withPersonal: boolean): Item[] {
  // A digest's summary says nothing without its lines, and those are memories already.
  const waiting = box
    .pending()
    .filter((candidate) => !isDigest(candidate.draft) && (withPersonal || isForTeam(candidate)));
  return waiting
    .toReversed()
    .map(({ id, draft }) => lineItem(id, `${LAYER_FOLDERS.sessions}/inbox/${id}.json`, 2, `(${id}) ${draft.summary}`));
}
