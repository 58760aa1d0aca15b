import type { Fitted, Size } from "../../read/load/fit.js";
import { fitItems } from "../../read/load/fit.js";
import type { Item } from "../../read/load/item.js";
import { noticeItem } from "../../read/load/item.js";
import { markReviewed } from "../../read/load/reviewed.js";
import { ringOf, ringZeroLimit, ringZeroRules } from "../../read/load/ring-zero.js";
import type { Request } from "../../read/load/select.js";
import { markStale, outdatedFinder } from "../../read/load/stale.js";
import { isForAgent } from "../../read/load/triggers.js";
import { handoffItems } from "../../read/load/work-pages.js";
import type { SearchIndex } from "../../read/search/search-index.js";
import { withIndex } from "../../read/search/with-index.js";
import { noteFailure } from "../../store/hook-log.js";
import { Inbox } from "../../store/inbox/inbox.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { HELD_BACK, openView } from "../../store/view.js";
import { CONTEXT_END, defuse } from "../../text/context-frame.js";
import { explainSystemError, MemrepoError } from "../../text/errors.js";
import { count, oneLine } from "../../text/lines.js";
import { countTokens } from "../../text/tokens.js";
import type { SessionEvent } from "./event.js";
import { alreadyLoaded } from "./host-memory.js";
import { INVITATION, repairRequests } from "./lesson-lines.js";
import { noteGiven } from "./note-given.js";

/** The index is a pointer, so it gets little room. */
const MOST_INDEX_BYTES = 600;

/** Ring 0, the hand-off note, what a lesson is, a line on waiting candidates, and the titles of the other memories. */
export async function openingContext(root: Root, event: SessionEvent, limit: Size): Promise<Fitted> {
  const view = await openView(root);
  const isLoaded = alreadyLoaded(root, event);
  const isOutdated = outdatedFinder(view);
  const { rules, fromHost, titles, warnings } = await withIndex(view, TRACKED_LAYERS, (index, unread) => {
    const active = index
      .documentsIn(["core", "platform"])
      .filter((document) => index.facts(document).status === "active");
    const all = active.map((document) => ({ ...index.facts(document), ...index.text(document) }));
    const missing = all.filter((rule) => !isLoaded?.(rule));
    return {
      rules: ringZeroRules(
        missing.filter((rule) => !isOutdated(rule)),
        event.agent,
      ),
      fromHost: all.flatMap((rule) => (missing.includes(rule) ? [] : { id: rule.id, trigger: "host" })),
      titles: otherTitles(index, event, isLoaded),
      warnings: unread,
    };
  });
  if (fromHost.length > 0) noteGiven(root, { ...event, prompt: undefined }, fromHost);
  const isMain = event.kind !== "subagent";
  const marked = markReviewed(view, [
    ...(await markStale(root, rules)),
    ...(isMain ? handoffItems(view, warnings) : []),
  ]);
  const offered = [
    ...marked,
    ...(isMain ? [INVITATION, ...repairRequests(root), ...waitingItems(view, warnings)] : []),
  ];
  const fitted = fitItems(offered, limit, ringZeroLimit(root.settings));

  const problems = [...warnings, ...view.warnings.filter((warning) => !warning.startsWith(HELD_BACK))];
  for (const warning of problems.slice(0, 3)) await noteFailure(root, event, warning).catch(() => undefined);
  const index = renderIndex(titles, Math.min(MOST_INDEX_BYTES, limit.bytes - Buffer.byteLength(fitted.text)));
  const text = fitted.text.replace(`${CONTEXT_END}\n`, (end) => index + end);
  return countTokens(text) <= limit.tokens ? { ...fitted, text } : fitted;
}

/** Memories with no trigger come first, since only a prompt's words or this list can lead to them. */
function otherTitles(index: SearchIndex, { agent }: SessionEvent, isLoaded: Request["isLoaded"]): string[] {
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
    if (isLoaded?.({ ...facts, ...text })) continue;
    // A title may be the whole rule, which must not be read without its scope.
    const scope = facts.paths && text.summary.startsWith(text.title) ? ` (for ${facts.paths.join(" ")})` : "";
    titles.push(defuse(oneLine(text.title + scope)));
    if (titles.join("; ").length > MOST_INDEX_BYTES) break;
  }
  return titles;
}

function renderIndex(titles: readonly string[], bytes: number): string {
  for (let shown = titles.length; shown > 0; shown--) {
    const more = shown < titles.length ? '; more in "memrepo list"' : "";
    const text = `\n## Other memories, by title\n${titles.slice(0, shown).join("; ")}${more}\n`;
    if (Buffer.byteLength(text) <= bytes) return text;
  }
  return "";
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
