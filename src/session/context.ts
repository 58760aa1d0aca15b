import { type HookResult, NOTHING, type SessionEvent } from "../hosts/event.js";
import { findHost } from "../hosts/index.js";
import { stripInjected } from "../hosts/transcripts/injected.js";
import { readsAsCorrection } from "../language/cues.js";
import { noteTyped } from "../language/own-words.js";
import { fitItems, type Item, leftOutLine, type MemoryText, noticeItem } from "../read/load/item.js";
import { replyBytes } from "../read/load/lessons.js";
import { markReviewed, staleNotices } from "../read/load/marks.js";
import { namedFiles } from "../read/load/named-files.js";
import { selectItems } from "../read/load/select.js";
import type { Moment } from "../read/load/triggers.js";
import { keepEnds } from "../search/query.js";
import { noteUsage } from "../store/private/hook-log.js";
import type { Root } from "../store/root.js";
import { isSwitchedOn } from "../store/settings/definitions.js";
import { openView } from "../store/view.js";
import { ifPossible } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { CONTEXT_BEGIN, CONTEXT_END } from "../text/lines.js";
import { type Debt, type DeliveryLog, hasAt, READ_BY_HOST, type SessionState, START_ID } from "./delivery-log.js";
import { type Breach, describeBreach } from "./enforce.js";
import { whenLoaded } from "./host-memory.js";
import { findWaiting, REMINDER_PREFIX, readOpening, reminderFor } from "./opening.js";
import { fillReply, type Portion, renderReply, toPortions } from "./reply.js";

/** What a prompt's words bring is a guess, and comes on top of all that the session has, again and again. */
const WORDS_LIMIT = { tokens: 1200, bytes: Number.POSITIVE_INFINITY };
const MOST_REMINDERS = 3;
/** Stands for the rest of Ring 0 and of the lessons among what a session is owed. */
const RING_ZERO = ":ring-0";
const MORE_FOLLOWS = "More rules follow with the next prompts and tool calls.";

/** What a hook call may bring, besides what the session is owed. */
interface Occasion {
  isStart: boolean;
  task?: string;
  moment?: Moment | undefined;
  notices?: Item[];
}

/** Answers the start of a session or a subagent. */
export async function answerStart(root: Root, event: SessionEvent, log: DeliveryLog): Promise<HookResult> {
  const isFirst = ifPossible(() => log.claimStart(event)) !== false;
  if (!isFirst || (event.defersStart && event.kind === "start")) return NOTHING;
  return give(root, event, log, log.state(), { isStart: true });
}

/** What Ring 1 has for a prompt, and a reminder after a correction. */
export async function answerPrompt(root: Root, event: SessionEvent, log: DeliveryLog): Promise<HookResult> {
  const words = humanWords(event.prompt ?? "");
  const state = log.state();
  // A subagent's prompt is another agent's words.
  if (!event.subagent && !event.isDelegated && !state.isSubagent)
    noteTyped(root, event.session ?? "", stripInjected(words));
  const task = keepEnds(words, []);
  const reminds = event.session && readsAsCorrection(task) && log.countEver(REMINDER_PREFIX) < MOST_REMINDERS;
  // A name that is no file here, such as "Node.js" or "and/or", is no reason to rule a memory out.
  const named = namedFiles(root, event.cwd, task);
  const files = named.flatMap(({ path, exists }) => (exists || /\.\w+$/.test(path) || /\/.*\//.test(path) ? path : []));
  return give(root, event, log, state, {
    isStart: event.defersStart ? !state.given.has(START_ID) : state.isAfterCompaction,
    ...(task !== "" && isSwitchedOn(root, "recall", event.agent) && { task, moment: { files } }),
    notices: reminds ? [reminderFor(task)] : [],
  });
}

/** `moment` is undefined when it is known to trigger nothing. */
export async function answerToolCall(
  root: Root,
  event: SessionEvent,
  log: DeliveryLog,
  moment: Moment | undefined,
  warnings: readonly Breach[],
): Promise<HookResult> {
  const notices = warnings.map((breach) =>
    noticeItem(
      `:guard-${shortHash(breach.by.id + breach.deed, 8)}`,
      breach.failure ? "Guards that could not be run" : "Guards that are not merged yet",
      `- ${describeBreach(breach)}`,
    ),
  );
  const state = log.state();
  return give(root, event, log, state, { isStart: state.isAfterCompaction, moment, notices });
}

/**
 * Gives what the session does not have, and notes what must wait for the next call. The rules for the work in hand go
 * before the rest of Ring 0. Parallel tool calls race for the same portions, and one wins each.
 */
async function give(
  root: Root,
  event: SessionEvent,
  log: DeliveryLog,
  state: SessionState,
  occasion: Occasion,
): Promise<HookResult> {
  const { given, owed } = state;
  // Of two answers to one prompt, such a host hears one, so the second must not go on where the first stopped.
  const firesTwice = event.kind === "prompt" && event.agent && findHost(event.agent).firesTwice;
  const promptKey = firesTwice ? `:prompt-${shortHash(event.prompt ?? "", 8)}` : "";
  if (given.has(promptKey)) return NOTHING;

  const bytes = replyBytes(root.settings);
  const { rules, lessons, extras, held, leftOut, notice } = await findDue(root, event, state, occasion);
  // The hosts that defer the start cut nothing, and drop what comes with a tool call that fails.
  const ruleBytes = event.defersStart ? Number.POSITIVE_INFINITY : bytes;
  const isNew = ({ key }: Portion): boolean => !given.has(key);
  const [due = [], last = []] = [rules, lessons].map((items) =>
    items.flatMap((item) => (given.has(item.id) ? [] : toPortions(item, ruleBytes))).filter(isNew),
  );
  const chosen = fillReply(due, extras.filter(isNew), last, bytes, ruleBytes);
  const waiting = [...due, ...last].filter((portion) => !chosen.includes(portion));

  const debts = new Map<Debt[0], Debt[1]>([...owed.keys()].map((id) => [id, null]));
  for (const { id, ring, trigger = null } of waiting)
    debts.set(ring === 0 ? RING_ZERO : id, ring === 0 ? "always" : trigger);
  const keys = [
    ...chosen.flatMap(({ key, id, toldWhole = [] }) => (key === id ? [key, ...toldWhole] : key)),
    ...held.map(({ key }) => key),
    ...(occasion.isStart ? [START_ID] : []),
    ...(promptKey && waiting.length > 0 ? [promptKey] : []),
  ];
  const changed = [...debts].filter(([id, trigger]) => owed.get(id) !== trigger);
  const lost = ifPossible(() => log.claim(keys, changed));
  const won = chosen.filter(({ key }) => !lost?.has(key));
  noteGiven(root, event, [...held, ...won.filter(({ follows }) => !follows)]);
  // Without a log, no later call could know where to go on.
  const dropped = [...leftOut, ...(lost ? [] : waiting.filter(({ key, id }) => key === id))];
  const closing = [lost && waiting.length > 0 && MORE_FOLLOWS, leftOutLine(dropped, 0)];
  return { context: renderReply(won, closing.filter(Boolean).join("\n")), ...(notice && { notice }) };
}

interface Due {
  /** These must arrive whole, now or later. */
  rules: Item[];
  /** So must these, but they take only the room that the extras leave. */
  lessons: Item[];
  extras: Portion[];
  /** What the host has loaded by itself. */
  held: Array<{ id: string; key: string; trigger: "host" }>;
  leftOut: Item[];
  notice: string | undefined;
}

async function findDue(root: Root, event: SessionEvent, state: SessionState, occasion: Occasion): Promise<Due> {
  const { given, owed } = state;
  const { isStart, task = "", moment, notices = [] } = occasion;
  const view = await openView(root);
  const askHost = whenLoaded(root, event, state);
  const loaded = new Map<string, MemoryText>();
  const loadedAt: typeof askHost = (memory) => {
    const when = askHost(memory);
    if (when) loaded.set(memory.id, memory);
    return when;
  };
  const held: Due["held"] = [];
  function isLoaded(memory: MemoryText): boolean {
    const { id } = memory;
    if (hasAt(event, given, id)) return true;
    const when = loadedAt(memory);
    // Once the log has this memory, it no longer wakes the tool hook.
    if (when) held.push({ id, key: when === "start" ? id : READ_BY_HOST + id, trigger: "host" });
    return when !== undefined;
  }

  const opening =
    isStart || owed.has(RING_ZERO) ? await readOpening(view, event, isLoaded, { isStart, loadedAt }) : undefined;
  const request = { files: [], ...moment, ring: 1, firstRing: 1 as const, agent: event.agent, isUnasked: true };
  const isAsked = moment !== undefined || [...owed.keys()].some((id) => id !== RING_ZERO);
  const selected = isAsked ? (await selectItems(view, { ...request, task, given, owed, isLoaded })).items : [];
  const fresh = markReviewed(
    view,
    selected.filter(({ id }) => !given.has(id)),
  );
  const scoped = fresh.filter(({ trigger }) => trigger !== "words");
  // A memory of which only the summary came still comes whole at its file or command.
  const guesses = fresh.filter(({ id, trigger }) => trigger === "words" && !given.has(`:brief-${id}`));
  const { included, dropped } = fitItems(guesses, WORDS_LIMIT);
  const stale = await staleNotices(view, [...loaded.values()], isStart);
  const own = isStart || moment ? await findWaiting(view, event, given, isStart, moment) : undefined;
  const lessons = (opening?.lessons ?? []).filter(({ id }) => ![...scoped, ...included].some((item) => item.id === id));
  return {
    rules: [
      ...scoped.sort((first, second) => Number(owed.has(second.id)) - Number(owed.has(first.id))),
      // Once the agent is at work, the lessons wait no longer for a large Ring 0, so that they come before its first edit.
      ...(event.tool ? lessons : []),
      ...(opening?.rules ?? []),
    ],
    lessons: event.tool ? [] : lessons,
    extras: [
      ...(own?.extras ?? []),
      ...[...notices, ...stale, ...(opening?.extras ?? [])].map((item) => ({
        ...item,
        key: item.path ? `:${item.id}` : item.id,
      })),
      ...included.map((item) =>
        item.isBrief
          ? { ...item, full: item.brief, key: `:brief-${item.id}` }
          : { ...item, brief: item.full, key: item.id },
      ),
    ],
    held,
    leftOut: dropped,
    notice: own?.notice,
  };
}

/** Counts the memories among what a session was told. Only they have a trigger. */
function noteGiven(
  root: Root,
  { kind, session = "", prompt = "" }: SessionEvent,
  told: ReadonlyArray<{ id: string; trigger?: string | undefined }>,
): void {
  const isCorrection = prompt !== "" && readsAsCorrection(prompt);
  for (const isLate of [false, true]) {
    const given = told.flatMap(({ id, trigger }) =>
      trigger && isLate === (isCorrection && trigger !== "always" && trigger !== "host") ? [[id, trigger]] : [],
    );
    if (given.length > 0 || (kind === "start" && !isLate))
      noteUsage(root, "uses", { session, given: Object.fromEntries(given), ...(isLate && { isLate }) });
  }
}

/** Hosts also send prompts of their own, and Gemini CLI puts any start hook's context before the first one. */
function humanWords(prompt: string): string {
  if (prompt.startsWith("<task-notification>")) return "";
  const end = Math.max(
    prompt.lastIndexOf("</hook_context>"),
    prompt.includes(CONTEXT_BEGIN) ? prompt.lastIndexOf(CONTEXT_END) : -1,
  );
  return (end === -1 ? prompt : prompt.slice(end).replace(/^(?:<\/hook_context>|\[memrepo:end\])/, "")).trim();
}
