import type { Item, MemoryText } from "../../read/load/item.js";
import { noticeItem } from "../../read/load/item.js";
import { markReviewed } from "../../read/load/reviewed.js";
import { ringOf, ringZeroRules } from "../../read/load/ring-zero.js";
import { markStale, outdatedFinder } from "../../read/load/stale.js";
import { isForAgent } from "../../read/load/triggers.js";
import { handoffItems } from "../../read/load/work-pages.js";
import type { SearchIndex } from "../../read/search/search-index.js";
import { withIndex } from "../../read/search/with-index.js";
import { noteFailure } from "../../store/hook-log.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { HELD_BACK, type View } from "../../store/view.js";
import { explainSystemError, MemrepoError } from "../../text/errors.js";
import { count, oneLine } from "../../text/lines.js";
import type { SessionEvent } from "./event.js";
import type { WhenLoaded } from "./host-memory.js";
import { INVITATION, repairRequests } from "./lesson-lines.js";

/** The index is a pointer, so it gets little room. */
const MOST_INDEX_BYTES = 600;

/**
 * Ring 0, without what `isLoaded`. Only the start passes `loadedAt`, and gets the extras: the hand-off note, what a
 * lesson is, a line on waiting candidates, and the titles of the other memories.
 */
export async function readOpening(
  view: View,
  event: SessionEvent,
  isLoaded: (memory: MemoryText) => boolean,
  loadedAt: WhenLoaded | false,
): Promise<{ rules: Item[]; extras: Item[] }> {
  const isOutdated = outdatedFinder(view);
  const { missing, titles, warnings } = await withIndex(view, TRACKED_LAYERS, (index, unread) => ({
    missing: index
      .documentsIn(["core", "platform"])
      .map((document) => ({ ...index.facts(document), ...index.text(document) }))
      .filter((rule) => rule.status === "active" && ringOf(rule) === 0 && !isLoaded(rule) && !isOutdated(rule)),
    titles: loadedAt ? otherTitles(index, event, loadedAt) : [],
    warnings: unread,
  }));
  const rules = await markStale(view, ringZeroRules(missing, event.agent));
  if (!loadedAt) return { rules: markReviewed(view, rules), extras: [] };

  const isMain = event.kind !== "subagent" && !event.subagent;
  const marked = markReviewed(view, [...rules, ...(isMain ? handoffItems(view, warnings) : [])]);
  const notices = isMain ? [INVITATION, ...repairRequests(view), ...waitingItems(view, warnings)] : [];
  const problems = [...warnings, ...view.warnings.filter((warning) => !warning.startsWith(HELD_BACK))];
  for (const warning of problems.slice(0, 3)) await noteFailure(view, event, warning).catch(() => undefined);
  return {
    rules: marked.filter(({ ring }) => ring === 0),
    extras: [...marked.filter(({ ring }) => ring !== 0), ...notices, indexItem(titles)],
  };
}

/** Memories with no trigger come first, since only a prompt's words or this list can lead to them. */
function otherTitles(index: SearchIndex, { agent }: SessionEvent, loadedAt: WhenLoaded): string[] {
  const triggered = new Set(index.documentsWithTriggers());
  const newest = index.newestIn(["learnings"]);
  const titles: string[] = [];
  for (const document of [
    ...newest.filter((one) => !triggered.has(one)),
    ...newest.filter((one) => triggered.has(one)),
  ]) {
    const facts = index.facts(document);
    if (facts.status !== "active" || ringOf(facts) !== 1 || !isForAgent(facts, agent)) continue;
    const text = index.text(document);
    if (loadedAt({ ...facts, ...text })) continue;
    // A title may be the whole rule, which must not be read without its scope.
    const scope = facts.paths && text.summary.startsWith(text.title) ? ` (for ${facts.paths.join(" ")})` : "";
    titles.push(oneLine(text.title + scope));
    if (titles.join("; ").length > MOST_INDEX_BYTES) break;
  }
  return titles;
}

function indexItem(titles: readonly string[]): Item {
  const shown = titles.filter((_, at) => Buffer.byteLength(titles.slice(0, at + 1).join("; ")) <= MOST_INDEX_BYTES);
  const more = shown.length > 0 && shown.length < titles.length ? '; more in "memrepo list"' : "";
  return noticeItem(":titles", "Other memories, by title", shown.join("; ") + more, "");
}

/** The rules matter more than this line, so an inbox that cannot be read only goes to the log. */
function waitingItems(root: Root, warnings: string[]): Item[] {
  try {
    const waiting = new Inbox(root).pending().length;
    const line = `- ${count(waiting, "memory candidate waits", "memory candidates wait")} for the user's review: "memrepo inbox".`;
    return waiting === 0 ? [] : [noticeItem(":inbox", "Inbox", line)];
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(error.message);
    return [];
  }
}
