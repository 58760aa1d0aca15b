import type { Fitted, Size } from "../../read/load/fit.js";
import { fitItems } from "../../read/load/fit.js";
import type { Item } from "../../read/load/item.js";
import { noticeItem } from "../../read/load/item.js";
import { markReviewed } from "../../read/load/reviewed.js";
import { isForAgent, MAP_ID, ringOf, ringZeroLimit } from "../../read/load/ring-zero.js";
import type { Request } from "../../read/load/select.js";
import { selectItems } from "../../read/load/select.js";
import { handoffItems } from "../../read/load/work-pages.js";
import { withIndex } from "../../read/search/with-index.js";
import { noteFailure } from "../../store/hook-log.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { HELD_BACK, openView } from "../../store/view.js";
import { CONTEXT_END, defuse } from "../../text/context-frame.js";
import { explainSystemError, MemrepoError } from "../../text/errors.js";
import { count, oneLine } from "../../text/lines.js";
import { countTokens } from "../../text/tokens.js";
import type { SessionEvent } from "./event.js";
import { alreadyLoaded } from "./host-memory.js";
import { INVITATION } from "./lesson-lines.js";

/** The index is a pointer, so it gets little room. */
const MOST_INDEX_BYTES = 600;

/** Ring 0, the hand-off note, what a lesson is, a line on waiting candidates, and the titles of the other memories. */
export async function openingContext(root: Root, event: SessionEvent, limit: Size): Promise<Fitted> {
  const view = await openView(root);
  const isLoaded = alreadyLoaded(root, event);
  const { items, warnings } = await selectItems(view, { ring: 0, agent: event.agent, task: "", files: [], isLoaded });
  const rules = items.filter(({ id }) => id !== MAP_ID);
  const isMain = event.kind !== "subagent";
  const marked = markReviewed(view, [...rules, ...(isMain ? handoffItems(view, warnings) : [])]);
  const offered = [...marked, ...(isMain ? [INVITATION, ...waitingItems(view, warnings)] : [])];
  const fitted = fitItems(offered, limit, ringZeroLimit(root.settings));

  const problems = [...warnings, ...view.warnings.filter((warning) => !warning.startsWith(HELD_BACK))];
  for (const warning of problems.slice(0, 3)) await noteFailure(root, event, warning).catch(() => undefined);
  const room = Math.min(MOST_INDEX_BYTES, limit.bytes - Buffer.byteLength(fitted.text));
  const index = await titleIndex(view, event, room, isLoaded);
  const text = fitted.text.replace(`${CONTEXT_END}\n`, (end) => index + end);
  return countTokens(text) <= limit.tokens ? { ...fitted, text } : fitted;
}

/** Memories with no trigger come first, since only a prompt's words or this list can lead to them. */
async function titleIndex(
  view: View,
  { agent }: SessionEvent,
  bytes: number,
  isLoaded: Request["isLoaded"],
): Promise<string> {
  return withIndex(view, TRACKED_LAYERS, (index) => {
    const triggered = new Set(index.documentsWithTriggers());
    const documents = index
      .newestIn(["learnings"])
      .sort((first, second) => Number(triggered.has(first)) - Number(triggered.has(second)));
    const titles: string[] = [];
    const render = (isWhole: boolean): string =>
      `\n## Other memories, by title\n${defuse(titles.join("; "))}${isWhole ? "" : '; more in "memrepo list"'}\n`;
    for (const document of documents) {
      const facts = index.facts(document);
      if (facts.status !== "active" || ringOf(facts) !== 1 || !isForAgent(facts, agent)) continue;
      const text = index.text(document);
      if (isLoaded?.({ ...facts, ...text })) continue;
      const { title, summary } = text;
      // A title may be the whole rule, which must not be read without its scope.
      const scope = facts.paths && summary.startsWith(title) ? ` (for ${facts.paths.join(" ")})` : "";
      titles.push(oneLine(title + scope));
      if (Buffer.byteLength(render(false)) <= bytes) continue;
      titles.pop();
      return titles.length > 0 ? render(false) : "";
    }
    return titles.length > 0 ? render(true) : "";
  });
}

/** The rules matter more than this line, so an inbox that cannot be read only goes to the log. */
function waitingItems(root: Root, warnings: string[]): Item[] {
  try {
    const waiting = new Inbox(root).pending().length;
    const line = `- ${count(waiting, "memory candidate waits", "memory candidates wait")} for the user's review: "memrepo inbox".`;
    return waiting === 0 ? [] : [noticeItem("inbox", "Inbox", line)];
  } catch (thrown) {
    const error = explainSystemError(thrown);
    if (!(error instanceof MemrepoError)) throw error;
    warnings.push(error.message);
    return [];
  }
}
