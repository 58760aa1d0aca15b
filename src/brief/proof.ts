import { type ActiveGuard, toActiveGuards } from "../check/guards/guards.js";
import { describeHistory, type GuardHistory, replayGuards } from "../check/guards/history.js";
import { judgeChanges } from "../check/guards/judge.js";
import { redactForModel } from "../model/request.js";
import { findNewErrors } from "../review/gates/checks.js";
import { DURABLE_LAYERS } from "../store/layout.js";
import { type Draft, renderDraft } from "../store/memory/draft.js";
import { readMemories } from "../store/memory/read.js";
import { type Proposal, proofKey } from "../store/private/candidate.js";
import { listSessions, REVIEW_SESSION, readTurns } from "../store/private/evidence.js";
import { Inbox } from "../store/private/inbox.js";
import { recordPath } from "../store/private/places.js";
import type { Root } from "../store/root.js";
import { asList } from "../text/list.js";
import { addToRecord, readRecord } from "./record.js";
import type { Checked } from "./task.js";

const RETURNED_FILE = recordPath("returned-guards.json");
/** A guard goes back when it refuses more commits than both of these allow. */
const TOLERATED = { commits: 2, share: 1 / 40 };
const INSIST = "Send the item again with a better guard, or unchanged if you have read this and the guard is right.";

type Proposed = Extract<Checked, Proposal>;
type Hunk = { path: string; hunk: string };

/** Tries each proposed guard. One that fails goes back to its author, and its lesson goes on without it. */
export async function proveGuards(root: Root, checked: readonly Checked[], dryRun?: boolean): Promise<Checked[]> {
  const guarded = checked.filter(
    (one): one is Proposed => typeof one !== "string" && "draft" in one && !!one.draft.guard,
  );
  if (guarded.length === 0) return [...checked];
  const known = [
    ...readMemories(root, DURABLE_LAYERS).memories,
    ...new Inbox(root).pending().map(({ id, draft }) => ({ ...draft, id })),
  ];
  const trials = guarded.map((proposal) => {
    const target = known.find(({ id }) => id === proposal.repeats);
    const draft = { ...proposal.draft, paths: asList([...(target?.paths ?? []), ...proposal.draft.paths]) };
    const [by] = toActiveGuards(
      [{ ...draft, id: "", appliesTo: [], expires: undefined, fields: {}, guard: draft.guard }],
      true,
    );
    const { path, bytes } = renderDraft({ ...draft, layer: "learnings" }, root.settings.owner, () => false);
    const errors = findNewErrors(root, path, undefined, bytes, "invalid-guard");
    return { proposal, draft, errors, by: by as ActiveGuard };
  });
  const sound = trials.filter(({ errors }) => errors.length === 0).map(({ by }) => by);
  const { guards, warnings } = replayGuards(root, sound);
  const [findHunks, returned, results] = [hunkFinder(root), readRecord(root, RETURNED_FILE), [...checked]];
  const doubted: string[] = [];
  for (const { proposal, draft, errors, by } of trials) {
    const [history, key, notes] = [guards[sound.indexOf(by)], proofKey(draft), proposal.notes ?? []];
    const doubts = history ? findDoubts(root, by, history, findHunks(draft.source)) : [];
    const report = history
      ? [...doubts, ...(history.checked > 0 || warnings.length > 0 ? [...warnings, describeHistory(history)] : [])]
      : errors;
    const text = redactForModel(root.settings, report.join("\n"));
    const at = checked.indexOf(proposal);
    if (history && (doubts.length === 0 || returned.has(key))) {
      results[at] = { ...proposal, draft, proof: text ? { key, text } : undefined, notes: asList([...notes, text]) };
      continue;
    }
    if (history) doubted.push(key);
    const reason = `Its guard was not taken. ${text}\n${history ? INSIST : "Mend it, and send the item again."}`;
    const lesson: Draft = { ...proposal.draft, guard: undefined };
    results[at] = proposal.isOnlyGuard ? reason : { ...proposal, draft: lesson, notes: [...notes, reason] };
  }
  if (!dryRun && doubted.length > 0) await addToRecord(root, RETURNED_FILE, doubted);
  return results;
}

function findDoubts(root: Root, by: ActiveGuard, { commits, checked }: GuardHistory, hunks: Hunk[]): string[] {
  const changes = hunks.map(({ path, hunk }) => ({ path, before: sideOf(hunk, "-"), after: sideOf(hunk, "+") }));
  const isTried = changes.length > 0 && (by.guard.text || by.guard.syntax);
  const misses = isTried && judgeChanges(root, [by], changes).breaches.length === 0;
  return asList([
    misses ? `It misses the hunk that the reviewer objected to, in ${hunks[0]?.path}:\n${hunks[0]?.hunk}` : "",
    commits > Math.max(TOLERATED.commits, checked * TOLERATED.share) ? "It refuses much that the team merged." : "",
  ]);
}

function sideOf(hunk: string, sign: "+" | "-"): string {
  const lines = hunk.split("\n").filter((line) => line.startsWith(sign) || line.startsWith(" "));
  return lines.map((line) => `${line.slice(1)}\n`).join("");
}

/** Finds the added code under the review comments that a lesson names as its source, if they were captured here. */
export function hunkFinder(root: Root): (links: readonly string[]) => Hunk[] {
  const hunks = new Map<string, Hunk>();
  for (const { file } of listSessions(root).filter(({ session }) => session.startsWith(REVIEW_SESSION))) {
    const turns = [...readTurns(file)];
    for (const { review } of turns) {
      const { path, hunk = "" } = turns.find(({ id }) => id === review?.replyTo)?.review ?? review ?? {};
      if (review && path && /^\+/m.test(hunk)) hunks.set(review.link, { path, hunk });
    }
  }
  return (links) => links.flatMap((link) => hunks.get(link) ?? []);
}
