import { readsAsCorrection } from "../../language/statements/corrections.js";
import { fitItems, type Size } from "../../read/load/fit.js";
import type { Item } from "../../read/load/item.js";
import { markReviewed } from "../../read/load/reviewed.js";
import { ringZeroLimit } from "../../read/load/ring-zero.js";
import { selectItems } from "../../read/load/select.js";
import { handoffItems } from "../../read/load/work-pages.js";
import { keepEnds } from "../../read/search/query.js";
import { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { isSwitchedOn } from "../../store/settings/switches.js";
import { HELD_BACK, openView } from "../../store/view.js";
import { CONTEXT_BEGIN, CONTEXT_END } from "../../text/context-frame.js";
import { count } from "../../text/lines.js";
import type { DeliveryLog } from "./delivery-log.js";
import type { SessionEvent } from "./event.js";
import { INVITATION, REMINDER_PREFIX, reminderFor } from "./lesson-lines.js";

/** Claude Code and Cursor cut context beyond 10,000 characters, and Codex beyond 10,000 bytes. */
const HOST_CAP_BYTES = 9800;
/** A prompt's context comes on top of all that the session has, again and again. */
const PROMPT_TOKENS = 1200;
const MOST_REMINDERS = 3;
const MOST_NAMED_FILES = 20;
const NAMED_FILE = /(?<![\w./:-])@?(?:\.\/)?((?:[\w.-]+\/)+[\w.-]*\w)/g;

export interface Context {
  text: string;
  ids: string[];
  /** Files that could not be read, and the like. */
  warnings: string[];
}

/** What a lesson is, Ring 0, the hand-off note, and a line on waiting candidates. */
export async function contextAtStart(root: Root, { agent }: SessionEvent): Promise<Context> {
  const view = await openView(root);
  const { items, warnings } = await selectItems(view, { ring: 0, agent, task: "", files: [] });
  const marked = markReviewed(view, [...items, ...handoffItems(view, warnings)]);
  const limit = limitOf(root, root.settings["budget.load"]);
  const { text } = fitItems([INVITATION, ...waitingItems(view), ...marked], limit, ringZeroLimit(root.settings));
  return {
    text,
    ids: [],
    warnings: [...warnings, ...view.warnings.filter((warning) => !warning.startsWith(HELD_BACK))],
  };
}

/** What Ring 1 has for a prompt, and a reminder after a correction, less what the session has been given. */
export async function contextForPrompt(root: Root, event: SessionEvent, given: DeliveryLog): Promise<Context> {
  const task = keepEnds(humanWords(event.prompt ?? ""), []);
  if (task === "") return { text: "", ids: [], warnings: [] };
  const known = given.ids();
  const reminds = event.session && readsAsCorrection(task) && given.countEver(REMINDER_PREFIX) < MOST_REMINDERS;
  const memories = isSwitchedOn(root, "recall", event.agent) ? await memoriesFor(root, event, task, known) : [];
  const fresh = [...(reminds ? [reminderFor(task)] : []), ...memories].filter(({ id }) => !known.has(id));
  const { text, included } = fitItems(fresh, limitOf(root, Math.min(PROMPT_TOKENS, root.settings["budget.load"])));
  const ids = included.flatMap(({ id, toldWhole = [], isBrief }) => [id, ...(isBrief ? [] : toldWhole)]);
  return { text, ids, warnings: [] };
}

async function memoriesFor(root: Root, { agent }: SessionEvent, task: string, given: Set<string>): Promise<Item[]> {
  const files = [...task.replaceAll(`${root.project}/`, "").matchAll(NAMED_FILE)]
    .slice(0, MOST_NAMED_FILES)
    .map(([, path = ""]) => path);
  const view = await openView(root);
  const { items } = await selectItems(view, { ring: 1, firstRing: 1, given, agent, task, files });
  return markReviewed(view, items);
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

function waitingItems(root: Root): Item[] {
  const waiting = new Inbox(root).pending().length;
  const line = `- ${count(waiting, "memory candidate waits", "memory candidates wait")} for the user's review: "memrepo inbox".`;
  return waiting === 0
    ? []
    : [{ id: "inbox", path: "", ring: 2, reviewed: false, section: "Inbox", full: line, brief: line }];
}
