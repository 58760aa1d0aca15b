import type { SessionEvent } from "../hosts/event.js";
import { findHost } from "../hosts/index.js";
import { type Item, type MemoryText, noticeItem } from "../read/load/item.js";
import { byUsefulness, chooseLessons, lessonBytes } from "../read/load/lessons.js";
import { handoffItems, markReviewed, markStale, outdatedFinder } from "../read/load/marks.js";
import { ringZeroRules } from "../read/load/ring-zero.js";
import { ringOf } from "../read/load/told.js";
import type { Moment } from "../read/load/triggers.js";
import { readWaiting, waitingItems } from "../read/load/waiting.js";
import { withIndex } from "../search/with-index.js";
import { TRACKED_LAYERS } from "../store/layout.js";
import { noteFailure } from "../store/private/hook-log.js";
import { openRepeats } from "../store/private/repeats.js";
import type { Root } from "../store/root.js";
import { HELD_BACK, type View } from "../store/view.js";
import { ifPossible } from "../text/errors.js";
import { shortHash } from "../text/hash.js";
import { count, oneLine } from "../text/lines.js";
import type { WhenLoaded } from "./host-memory.js";

/**
 * Ring 0 and the lessons, without what `isLoaded`. Only the start gets the extras: the hand-off note, what a lesson is,
 * and the titles of the other memories.
 */
export async function readOpening(
  view: View,
  event: SessionEvent,
  isLoaded: (memory: MemoryText) => boolean,
  { isStart, loadedAt }: { isStart: boolean; loadedAt: WhenLoaded },
): Promise<{ rules: Item[]; lessons: Item[]; extras: Item[] }> {
  const isOutdated = outdatedFinder(view);
  const layers = view.settings["personal.share"] ? [...TRACKED_LAYERS, "personal" as const] : TRACKED_LAYERS;
  const repeated = new Set(ifPossible(() => openRepeats(view))?.map(({ id }) => id));
  const { missing, told, titles, warnings } = await withIndex(view, layers, (index, unread) => ({
    missing: index
      .documentsIn(["core", "platform"])
      .map((document) => ({ ...index.facts(document), ...index.text(document) }))
      .filter((rule) => rule.status === "active" && ringOf(rule) === 0 && !isLoaded(rule) && !isOutdated(rule)),
    ...chooseLessons(
      byUsefulness(
        index
          .newestIn(["personal", "core", "platform", "learnings"])
          .map((document) => ({ ...index.facts(document), document })),
        event.agent,
        repeated,
      ),
      (lesson) => ({ ...lesson, ...index.text(lesson.document) }),
      lessonBytes(view.settings),
      (memory) => loadedAt(memory) === "start" || isOutdated(memory),
    ),
    warnings: unread,
  }));
  const rules = await markStale(view, ringZeroRules(missing, event.agent));
  const lessons = markReviewed(view, await markStale(view, told));
  if (!isStart) return { rules: markReviewed(view, rules), lessons, extras: [] };

  const isMain = event.kind !== "subagent" && !event.subagent;
  const marked = markReviewed(view, [...rules, ...(isMain ? handoffItems(view, warnings) : [])]);
  const notices = isMain ? [INVITATION, ...repairRequests(view)] : [];
  const problems = [...warnings, ...view.warnings.filter((warning) => !warning.startsWith(HELD_BACK))];
  for (const warning of problems.slice(0, 3)) await noteFailure(view, event, warning).catch(() => undefined);
  return {
    rules: marked.filter(({ ring }) => ring === 0),
    lessons,
    extras: [...marked.filter(({ ring }) => ring !== 0), ...notices, ...titles],
  };
}

/** The user's own waiting lessons and, at the start, how many candidates wait. The user alone is told that, if the host can. */
export async function findWaiting(
  view: View,
  event: SessionEvent,
  given: ReadonlySet<string>,
  isStart: boolean,
  moment: Moment | undefined,
): Promise<{ extras: Array<Item & { key: string }>; notice?: string }> {
  const { agent, kind, subagent, source } = event;
  const warnings: string[] = [];
  const { pending, lessons } = await readWaiting(view, warnings);
  for (const warning of isStart ? warnings : []) await noteFailure(view, event, warning).catch(() => undefined);
  const fresh = lessons.filter(({ id }) => !given.has(id));
  // A lesson that the start has told still comes in full at its file or command.
  const extras = waitingItems(view, fresh, { agent, moment, isStart }).map((item) => ({
    ...item,
    path: "",
    key: item.ring === 0 ? `:brief-${item.id}` : item.id,
  }));
  if (!isStart || pending === 0 || kind === "subagent" || subagent) return { extras };
  const line = `${count(pending, "lesson is", "lessons are")} waiting for`;
  if (agent && findHost(agent).showsNotices)
    return source === "compact" ? { extras } : { extras, notice: `${line} your review: memrepo inbox` };
  return {
    extras: [
      ...extras,
      { ...noticeItem(":inbox", "Inbox", `- ${line} the user's review: "memrepo inbox".`), key: ":inbox" },
    ],
  };
}

/** Starts a reminder's id among those that a session was given. No memory can have such an id. */
export const REMINDER_PREFIX = ":reminder-";

const WHAT_A_LESSON_IS = [
  "- A lesson stays true after this task, and an agent with only the code would get it wrong: a correction that implies a standing rule, a decision with its reason, or a trap with the fix that worked. Most sessions have none.",
  '- When you meet one, call the memrepo tool "propose" with a title, a one-sentence summary in the user\'s language, why it holds, and a quote of the words that show it. Then tell the user in one line, and if it waits, ask whether to keep it.',
  '- Without that tool, pipe [{"title":…,"summary":…,"why":…,"quote":…}] to "memrepo distill --candidates -".',
].join("\n");

/** Asks the agent to propose lessons. The brief form is for a context that the project's rules fill. */
const INVITATION = lessonItem(
  ":lessons",
  WHAT_A_LESSON_IS,
  '- When you learn what stays true after this task and the code does not show, call the memrepo tool "propose".',
);

/** Its id comes from the prompt, so that a hook that fires twice reminds once. */
export function reminderFor(prompt: string): Item {
  return lessonItem(
    REMINDER_PREFIX + shortHash(prompt, 8),
    '- If the user has just corrected you in a way that holds beyond this task, also call the memrepo tool "propose", quoting their words.',
  );
}

function lessonItem(id: string, full: string, brief = full): Item {
  return noticeItem(id, "Keeping lessons", full, brief);
}

/** Asks for a guard or a clearer wording of a memory that an agent was given and did not follow. */
function repairRequests(root: Root): Item[] {
  const ignored = (ifPossible(() => openRepeats(root)) ?? []).filter(({ cause }) => cause === "ignored").slice(-1);
  return ignored.map(({ id }) =>
    lessonItem(
      ":repair",
      `- The user had to repeat the memory ${oneLine(id)} to an agent that had been given it. When you have a moment, call "propose" with its summary and a guard, if the rule is exact; else with a clearer wording and its id in supersedes.`,
    ),
  );
}
