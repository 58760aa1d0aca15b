import { isAboutLife, isAside } from "../../language/cues.js";
import { keepWork } from "../../language/statements.js";
import { keepEnds, parseQuery } from "../../search/query.js";
import { chooseRanker } from "../../search/search.js";
import type { Facts } from "../../search/search-index.js";
import { tokenize } from "../../search/tokenize.js";
import { withIndex } from "../../search/with-index.js";
import { type Layer, TRACKED_LAYERS } from "../../store/layout.js";
import { isDigest } from "../../store/memory/digest.js";
import { isForTeam } from "../../store/private/candidate.js";
import { Cursors } from "../../store/private/cursors.js";
import { type EvidenceSession, listSessions, readTurns, type Turn } from "../../store/private/evidence.js";
import { candidatePath, Inbox } from "../../store/private/inbox.js";
import type { View } from "../../store/view.js";
import { dayOption } from "../../text/dates.js";
import { wholeNumber } from "../../text/errors.js";
import { fitItems, type Item, lineItem, turnItem } from "../load/item.js";
import { applyVerdicts, findWithheld, type LoadResult, toLoadResult } from "../load/load.js";
import { handoffItems, markReviewed, markStale } from "../load/marks.js";
import { allocate, type Offer } from "./allocate.js";
import { offerFacts } from "./facts.js";
import { type Intent, offerMemories, type Question } from "./memories.js";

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

const CURRENT = [
  /\bwhere (?:were|are|was|did) (?:we|i)\b(?: (?:leave|left|stop|get)(?: off| to)?)?/,
  /\bwhat (?:were|are|was) (?:we|i) (?:doing|working on|up to)\b/,
  /\bwhat(?:'s|s| is) (?:next|left|blocked|the (?:current )?(?:status|state))\b/,
  /\b(?:catch me up|pick up where we left off|current (?:status|state)|^(?:continue|resume)$)\b/,
  /(?:我们|我們|咱们)?(?:上次|刚才|剛才)?(?:做|说|說|聊|进行|進行|进展|進展|干|讲|講)到哪[里裡儿兒]?[了啦]?/,
  /(?:当前|當前|目前|现在|現在)的?(?:进度|進度|进展|進展|状态|狀態)|(?:接下来|接下來|下一步)(?:要|该|該)?(?:做|干)?什[么麼]/,
  /どこまで(?:やった|進んだ|話した)(?:っけ)?|次は何|今の状況|어디까지 ?(?:했|진행|얘기)\S*|현재 상[황태]|다음 할 일/,
];

const HISTORY = [
  /\b(?:last time|previously|originally|back then|used to|in the past|history of)\b/,
  /\b(?:why|when|how|what) (?:did|had) (?:we|i|you)\b(?: (?:decide|choose|say|do)(?: to| on| about)?)?/,
  /\bwhy (?:do|don't|didn't|are|have) we\b|\bwhy (?:was|were)\b/,
  /上一?[次回]|之前|以前|当初|當初|当时|當時|(?:我们|我們|咱们)?(?:为什么|為什麼|为啥|为何|為何)(?:我们|我們)?(?:要|决定|決定)?/,
  /前回|以前|なぜ|どうして|지난번|저번|예전에|왜 /,
];

/** "What happened before?": one text, within a budget, drawn from every layer. */
export async function recall(root: View, typed: string, options: RecallOptions): Promise<RecallResult> {
  const budget = wholeNumber("budget", options.budget ?? root.settings["budget.recall"], 1);
  const { warnings } = root;
  const { intent, subject } = readIntent(keepEnds(typed, warnings));
  const mayShare = root.settings["personal.share"];
  const box = new Inbox(root);
  const question: Question = {
    query: parseQuery(subject),
    intent,
    asOf: options.asOf === undefined ? undefined : dayOption("--as-of", options.asOf),
    rank: await chooseRanker(root),
    withheld: findWithheld(root, box),
  };
  const isOpenEnded = intent === "current" || question.query.terms.size === 0;
  /** What is true only today has no place in an answer about an earlier day. */
  const ofToday = (items: Item[]): Item[] =>
    items.filter(({ full }) => !question.asOf && (isOpenEnded || isAbout(question, full)));

  const layers: Layer[] = [...TRACKED_LAYERS, "sessions", ...(mayShare ? (["personal"] as const) : [])];
  const [files, unread] = await withIndex(root, layers, async (index, notices) => {
    const memories = await offerMemories(root, index, question, notices);
    const facts = offerFacts(root, index, { ...question, subject }, notices);
    return [{ ...memories, facts }, notices] as const;
  });
  warnings.push(...unread);
  const isOfWork = !mayShare && files.memories.length > 0;
  const offers: Record<keyof typeof LAYERS, Offer[]> = {
    ...files,
    sessions: files.sessions.filter(({ id }) => !question.withheld.has(id)),
    handoff: ofToday(handoffItems(root, warnings)).map((note) => ({ ...note, statement: note.full })),
    candidates: ofToday(waitingCandidates(box, mayShare)),
    latest: isOpenEnded ? applyVerdicts(ofToday(latestTurns(root, question)), box) : [],
    turns: applyVerdicts(await matchingTurns(root, question, isOfWork, warnings), box),
  };

  const sources = (Object.keys(LAYERS) as Array<keyof typeof LAYERS>).map((name) => {
    const [section, shares] = LAYERS[name];
    const isDigests = name === "scenarios" || name === "crystals";
    return { share: shares[intent], isDigests, items: offers[name].map((item) => ({ ...item, section })) };
  });
  const { items, repeats } = allocate(sources, budget);
  const marked = markReviewed(root, await markStale(root, items));
  const omitted = repeats.map(({ id }) => ({ id, reason: "said already" }));
  return toLoadResult(fitItems(marked, { tokens: budget, bytes: Number.POSITIVE_INFINITY }), omitted, warnings);
}

/** The intent, and the query without the words that only express it. */
export function readIntent(query: string): { intent: Intent; subject: string } {
  const text = query.replaceAll("’", "'").trim();
  if (text === "") return { intent: "current", subject: "" };
  const without = (from: string, cues: readonly RegExp[]): string =>
    cues.reduce((rest, cue) => rest.replace(new RegExp(cue, "gi"), " "), from);
  const lessCurrent = without(text, CURRENT);
  const subject = without(lessCurrent, HISTORY);
  return { intent: lessCurrent !== text ? "current" : subject !== text ? "history" : "topic", subject: subject.trim() };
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
  return waiting.toReversed().map(({ id, draft }) => lineItem(id, candidatePath(id), 2, `(${id}) ${draft.summary}`));
}

const MOST_MATCHES = 60;
/** A turn with this many terms or fewer, none of them from the question, was found only through its neighbours. */
const LONGEST_FILLER = 3;
const LATEST_TURNS = 8;
const TURNS_JUDGED = 100;
const TAIL_BYTES = 64 * 1024;
const SESSIONS_COMPARED = 20;

/** The turns that best match a question. With `isOfWork` the question is about the project, so small talk is left out. */
async function matchingTurns(
  root: View,
  { query, asOf, rank, withheld }: Question,
  isOfWork: boolean,
  warnings: string[],
): Promise<Item[]> {
  if (query.terms.size === 0) return [];
  const accepts = ({ role, date }: Facts): boolean => role !== "tool" && (asOf === undefined || (date ?? asOf) <= asOf);
  const isFiller = (terms: string[]): boolean =>
    terms.length <= LONGEST_FILLER && !terms.some((term) => query.terms.has(term));
  const found = await withIndex(root, ["evidence"], async (index, unread) => {
    const isPrivate = (turn: number | undefined): boolean =>
      turn !== undefined &&
      (withheld.has(index.facts(turn).id) ||
        (isOfWork &&
          index.facts(turn).role === "user" &&
          [isAboutLife, isAside].some((test) => test(index.text(turn).body))));
    const ranked = await rank(index, query, { accepts, limit: MOST_MATCHES }, unread);
    const items = ranked.flatMap(({ document, facts }) => {
      const { body } = index.text(document);
      // A reply goes with the turn that it answers.
      const isLeftOut = isPrivate(document) || (facts.role !== "user" && isPrivate(index.neighbour(document, -1)));
      return isLeftOut || isFiller(tokenize(body)) ? [] : turnItem(facts, body);
    });
    return { items, unread };
  });
  warnings.push(...found.unread);
  return found.items;
}

/** The last turns of the latest session that no full summary covers yet, in the order they were said. */
function latestTurns(root: View, { withheld }: Question): Item[] {
  const summarised = new Cursors(root).notes();
  const tailOf = ({ session, file, size }: EvidenceSession): Turn[] => [
    ...readTurns(file, Math.max(summarised.get(session)?.closedAt ?? 0, size - TAIL_BYTES)),
  ];
  // A backfill writes old sessions last, so the turns' own times decide among the files written lately.
  const [latest] = listSessions(root)
    .sort((first, second) => second.mtimeMs - first.mtimeMs)
    .slice(0, SESSIONS_COMPARED)
    .map((evidence) => {
      const turns = tailOf(evidence);
      return { ...evidence, turns, endedAt: Date.parse(turns.at(-1)?.timestamp ?? "") || evidence.mtimeMs };
    })
    .sort((first, second) => second.endedAt - first.endedAt);
  if (latest === undefined) return [];
  const closing = latest.turns.slice(-TURNS_JUDGED).filter(({ id }) => !withheld.has(`${latest.session}#${id}`));
  return (root.settings["personal.share"] ? closing : keepWork(closing))
    .filter(({ role }) => role !== "tool")
    .slice(-LATEST_TURNS)
    .map(({ id, role, name, timestamp, text }) =>
      turnItem(
        { id: `${latest.session}#${id}`, path: latest.path, role, speaker: name, date: timestamp?.slice(0, 10) },
        text,
      ),
    );
}
