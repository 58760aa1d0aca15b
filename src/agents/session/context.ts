import { readsAsCorrection } from "../../language/statements/corrections.js";
import { namedFiles } from "../../read/load/files-in-hand.js";
import type { Size } from "../../read/load/fit.js";
import { fitItems } from "../../read/load/fit.js";
import type { Item } from "../../read/load/item.js";
import { noticeItem } from "../../read/load/item.js";
import { markReviewed } from "../../read/load/reviewed.js";
import { LOADED_BY_HOST, selectItems } from "../../read/load/select.js";
import type { Moment } from "../../read/load/triggers.js";
import { keepEnds } from "../../read/search/query.js";
import type { Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { openView } from "../../store/view.js";
import { CONTEXT_BEGIN, CONTEXT_END } from "../../text/context-frame.js";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { type DeliveryLog, START_ID } from "./delivery-log.js";
import type { Breach } from "./enforce.js";
import { describeBreach } from "./enforce.js";
import type { HookResult, SessionEvent } from "./event.js";
import { NOTHING } from "./event.js";
import { alreadyLoaded } from "./host-memory.js";
import { REMINDER_PREFIX, reminderFor } from "./lesson-lines.js";
import { noteGiven } from "./note-given.js";
import { openingContext } from "./opening.js";

/** Claude Code and Cursor cut context beyond 10,000 characters, and Codex beyond 10,000 bytes. */
const HOST_CAP_BYTES = 9800;
/** A prompt's context comes on top of all that the session has, again and again. */
const PROMPT_TOKENS = 1200;
const MOST_REMINDERS = 3;

/** For a session or a subagent. */
export async function answerStart(root: Root, event: SessionEvent, log: DeliveryLog): Promise<HookResult> {
  const isFirst = ifPossible(() => log.claimStart(event.source)) !== false;
  if (!isFirst || (event.defersStart && event.kind === "start")) return NOTHING;
  const { text, included } = await openingContext(root, event, limitOf(root, root.settings["budget.load"]));
  noteGiven(root, event, included);
  return { context: text };
}

/** What Ring 1 has for a prompt, and a reminder after a correction. */
export async function answerPrompt(root: Root, event: SessionEvent, log: DeliveryLog): Promise<HookResult> {
  const task = keepEnds(humanWords(event.prompt ?? ""), []);
  const reminds = event.session && readsAsCorrection(task) && log.countEver(REMINDER_PREFIX) < MOST_REMINDERS;
  // A name that is no file here, such as "Node.js" or "and/or", is no reason to rule a memory out.
  const named = namedFiles(root, event.cwd, task);
  const files = named.flatMap(({ path, exists }) => (exists || /\.\w+$/.test(path) || /\/.*\//.test(path) ? path : []));
  const isWanted = task !== "" && isSwitchedOn(root, "recall", event.agent);
  const memories = isWanted ? await memoriesFor(root, event, log, task, { files }) : [];
  const isStartDue = event.defersStart ? !log.ids().has(START_ID) : log.isAfterCompaction();
  return give(root, event, log, [...(reminds ? [reminderFor(task)] : []), ...memories], isStartDue);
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
      "Guards that are not merged yet",
      `- ${describeBreach(breach)}`,
    ),
  );
  const memories = moment ? await memoriesFor(root, event, log, "", moment) : [];
  return give(root, event, log, [...notices, ...memories], log.isAfterCompaction());
}

async function memoriesFor(
  root: Root,
  event: SessionEvent,
  log: DeliveryLog,
  task: string,
  moment: Moment,
): Promise<Item[]> {
  const view = await openView(root);
  const given = log.ids();
  const request = { ...moment, ring: 1, firstRing: 1 as const, given, agent: event.agent, task, isUnasked: true };
  const { items, omitted } = await selectItems(view, { ...request, isLoaded: alreadyLoaded(root, event) });
  // Noted as given, they no longer wake the tool hook.
  const loaded = omitted.flatMap(({ id, reason }) => (reason === LOADED_BY_HOST && !given.has(id) ? id : []));
  if (loaded.length > 0) ifPossible(() => log.claim(loaded));
  noteGiven(
    root,
    event,
    loaded.map((id) => ({ id, trigger: "host" })),
  );
  return markReviewed(
    view,
    items.filter(({ id }) => !given.has(id)),
  );
}

/** Gives what the session does not have, and notes it. Parallel tool calls race for the same memories, and one wins each. */
async function give(
  root: Root,
  event: SessionEvent,
  log: DeliveryLog,
  offered: readonly Item[],
  isStartDue: boolean,
): Promise<HookResult> {
  const whole = limitOf(root, root.settings["budget.load"]);
  const { text: opening = "", included: rules = [] } = isStartDue ? await openingContext(root, event, whole) : {};
  const limit = {
    tokens: event.kind === "prompt" ? Math.min(PROMPT_TOKENS, whole.tokens) : whole.tokens,
    // The hosts that defer the start have no cap.
    bytes: whole.bytes - (event.defersStart ? 0 : Buffer.byteLength(opening)),
  };
  const known = log.ids();
  const fitted = fitItems(
    offered.filter(({ id }) => !known.has(id)),
    limit,
  );
  const ids = fitted.included.flatMap(({ id, toldWhole = [], isBrief }) => [id, ...(isBrief ? [] : toldWhole)]);
  const lost = ifPossible(() => log.claim(isStartDue ? [START_ID, ...ids] : ids)) ?? new Set();
  const won = fitted.included.filter(({ id }) => !lost.has(id));
  const { text } = won.length === fitted.included.length && won.length > 0 ? fitted : fitItems(won, limit);
  if (!lost.has(START_ID)) noteGiven(root, { ...event, prompt: undefined }, rules);
  noteGiven(root, event, won);
  return { context: [!lost.has(START_ID) && opening, text].filter(Boolean).join("\n") };
}

function limitOf({ settings }: Root, tokens: number): Size {
  return { tokens, bytes: Math.min(HOST_CAP_BYTES, settings["budget.bytes"]) };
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
