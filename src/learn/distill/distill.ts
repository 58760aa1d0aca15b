import { toProposal } from "../../brief/proposal.js";
import { runTask } from "../../brief/runner.js";
import type { Brief, Checked, Item, Receipt, Task, TaskOptions } from "../../brief/task.js";
import { type Delivery, deliver } from "../../review/inbox/deliver.js";
import { pathLocator } from "../../store/cite/locate-paths.js";
import { ENTITY } from "../../store/memory/entity.js";
import { Cursors } from "../../store/private/cursors.js";
import { listSessions, REVIEW_SESSION } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLock } from "../../store/write/lock.js";
import { shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { readPackageFile } from "../../text/package-files.js";
import { storeSessionSummary } from "../capture/compress.js";
import { describeKnown } from "./known.js";
import { repairRepeated } from "./repeats.js";
import { distillWithRules, withReviewSource } from "./rules.js";
import { type EvidenceRange, type QuoteSource, quoteFinder, takeUnread } from "./sessions.js";

export type { Brief };
export type DistillOptions = Omit<TaskOptions, "brief">;
export type BriefOptions = { brief: true; dryRun?: boolean };
export type DistillResult = Delivery & Partial<Receipt>;

/** The share of a brief that is kept for what is known already. */
const KNOWN_SHARE = 0.25;
/** A small model has no room for the guide to guards. */
const ROOM_FOR_GUIDE = 12_000;
const NO_QUOTE = '"quote" must be given: the words of this brief that show it.';
const NOT_FOUND = "No turn of this brief holds its quote. Copy the words exactly from one turn, and send it again.";

/** One reading of a session gives its lessons, entities, personal signals and summary. */
export const distillTask: Task<EvidenceRange[]> = {
  name: "distill",
  instruction: "templates/distill-prompt.md",
  fields: [
    ...(["title", "type", "layer", "applies_to", "paths", "commands", "guard", "supersedes", "repeats"] as const),
    ...(["expires", "audience", "key", "category", "aliases", "relations", "sessions"] as const),
  ],

  async next(root, bytes) {
    const { userWords, spans: first } = takeUnread(root, bytes * (1 - KNOWN_SHARE));
    const guide =
      bytes > ROOM_FOR_GUIDE && first.some(isReview) ? `${readPackageFile("templates/guard-prompt.md")}\n` : "";
    const known = userWords && (await describeKnown(root, userWords, bytes * KNOWN_SHARE));
    // The sessions also get the room that the known lessons leave.
    const { spans, text, remaining } = takeUnread(root, bytes - Buffer.byteLength(guide + known));
    if (text === "") return undefined;
    const reviews = spans.some(isReview) ? `${readPackageFile("templates/review-prompt.md")}\n${guide}` : "";
    return { material: `${reviews}${known}# Sessions\n\n${text}`, ticket: spans, remaining };
  },

  async check(root, spans, { candidates }) {
    const [findQuote, locate] = [quoteFinder(root, spans), pathLocator(root)];
    return candidates.map((item) => {
      const source = item.quote && findQuote(item.quote);
      return source ? checkItem(root, item, source, locate) : item.quote ? NOT_FOUND : NO_QUOTE;
    });
  },

  async done(root, spans, { sessions }) {
    await withLock(root, async () => {
      const cursors = new Cursors(root);
      for (const evidence of listSessions(root)) {
        const to = spans.find(({ session }) => session === evidence.session)?.to ?? 0;
        // A late answer to an older brief must not set back what a newer one has marked.
        if (to > cursors.offset("model", evidence) && to <= evidence.size) cursors.set(evidence.session, { model: to });
      }
      await applyPlan(root, cursors.plan());
    });
    const warnings: string[] = [];
    for (const { session, summary } of sessions) {
      const isRead = spans.some((span) => span.session === session);
      const reason = isRead ? await storeSessionSummary(root, session, summary) : "This brief has no such session.";
      if (reason) warnings.push(`The summary of ${shorten(session, 60)} is left out. ${reason}`);
    }
    return warnings;
  },

  async fallback(root, options) {
    const { proposals, progress, warnings } = distillWithRules(root);
    const delivery = await deliver(root, proposals, { ...options, progress });
    return { ...delivery, warnings: [...warnings, ...delivery.warnings] };
  },
};

function isReview({ session }: EvidenceRange): boolean {
  return session.startsWith(REVIEW_SESSION);
}

function checkItem(root: Root, item: Item, source: QuoteSource, locate: (paths: string[]) => string[]): Checked {
  const { quotedFrom, sightings, reviews } = source;
  const isPersonal = item.audience === "personal" || item.layer === "personal";
  if (isPersonal && (reviews.length > 0 || (item.key && quotedFrom === "assistant")))
    return "A personal signal needs the user's own words, and its quote is someone else's.";
  // A path that matches nothing would keep the memory from ever loading.
  const excluded = asList(item.paths).filter((path) => path.startsWith("!"));
  const named = asList(item.paths).filter((path) => !excluded.includes(path));
  const lost = named.filter((path) => locate([path]).length === 0);
  const proposal = toProposal(root, { ...item, paths: [...locate(named), ...excluded] });
  if (typeof proposal === "string") return proposal;
  const { notes } = proposal;
  if (isPersonal && item.key && quotedFrom === "user")
    notes.push('Unless it is rejected, "memrepo consolidate" makes it a persona entry once two sessions have said it.');
  if (lost.length > 0)
    notes.push(`Left out of its paths, since no one place in the project matches: ${lost.join(", ")}.`);
  const draft = { ...proposal.draft, source: sightings.map(({ session }) => `session ${shorten(session, 40)}`) };
  // Core reaches every session, and a paste or the assistant may only repeat what a stranger wrote.
  if (draft.layer === "core" && quotedFrom !== "user" && quotedFrom !== "review") {
    draft.layer = "learnings";
    notes.push('Core needs a quote of what the user typed. "memrepo inbox edit --layer" moves it.');
  }
  const isPlaced = item.repeats || draft.layer === "core" || draft.type === ENTITY || draft.paths.includes("**");
  const placed = withReviewSource(draft, reviews, locate);
  const paths = isPlaced && excluded.length === 0 ? draft.paths.filter((path) => path !== "**") : placed.paths;
  return { ...proposal, draft: { ...placed, layer: draft.layer, paths }, sightings, quotedFrom };
}

/** Puts what is worth keeping in the inbox, from an agent's answer or from the evidence that is new, or gives a brief. */
export function distill(root: Root, options: DistillOptions): Promise<DistillResult>;
export function distill(root: Root, options: TaskOptions): Promise<DistillResult | Brief>;
export async function distill(root: Root, options: TaskOptions): Promise<DistillResult | Brief> {
  const result = await runTask(root, distillTask, options);
  return "text" in result ? result : repairRepeated(root, result, options);
}
