import { setImmediate } from "node:timers/promises";
import { isPersonal } from "../../language/cues.js";
import { DAILY_SUMMARY, SIDECAR } from "../../store/layout.js";
import { Cursors, type NotePart, type Progress } from "../../store/private/cursors.js";
import { type EvidenceSession, listSessions, REVIEW_SESSION } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { withLock } from "../../store/write/lock.js";
import { type Plan, Stage } from "../../store/write/plan.js";
import { explainSystemError, MemrepoError, systemCode } from "../../text/errors.js";
import { toTitle } from "../../text/headline.js";
import { byCodeUnit, count, shorten } from "../../text/lines.js";
import { withProgress } from "../../text/progress.js";
import { freeId, noteSession, removeNote, writeNote } from "./session-notes.js";

const MOST_RECENT = 8;
const MOST_IN_A_DAY = 60;

/** Brings the session notes, daily notes and pages up to the evidence. Returns warnings: the turns are safe either way. */
export async function compressSessions(root: Root): Promise<string[]> {
  try {
    await withLock(root, async () => applyPlan(root, await planNotes(root)));
    return [];
  } catch (error) {
    if (!(error instanceof MemrepoError) && systemCode(error) === undefined) throw error;
    return [
      `The turns are stored, but the session notes wait for the next capture: ${(explainSystemError(error) as Error).message}`,
    ];
  }
}

/** Puts an agent's redacted summary into the session's newest note. Returns the reason when it is left out. */
export async function storeSessionSummary(root: Root, session: string, summary: string): Promise<string | undefined> {
  if (!listNoted(root).some((entry) => entry.session === session)) return `There is no note of a session "${session}".`;
  if (isPersonal(summary)) return "It tells of a private matter, and every agent reads the session notes.";
  await withLock(root, async () => applyPlan(root, await planNotes(root, new Map([[session, summary]]))));
  return undefined;
}

/** A code review is no session of the user's, so it gets no note. */
function listNoted(root: Root): EvidenceSession[] {
  return listSessions(root).filter(({ session }) => !session.startsWith(REVIEW_SESSION));
}

async function planNotes(root: Root, outcomes: ReadonlyMap<string, string> = new Map()): Promise<Plan> {
  const stage = new Stage(folderTree(root.privateDir), "private");
  const cursors = new Cursors(root);
  const known = cursors.notes();
  const evidence = listNoted(root);
  const grown = evidence.filter(({ session, size }) => known.get(session)?.size !== size || outcomes.has(session));
  if (grown.length === 0) return [];

  const present = new Set(evidence.map(({ session }) => session));
  const ledger = new Map([...known].filter(([session]) => present.has(session)));
  const days = new Set<string>();
  for (const entry of withProgress(root, "Writing session notes", grown)) {
    const before = known.get(entry.session);
    const source = { ...entry, project: root.project, outcome: outcomes.get(entry.session) };
    // Evidence that shrank was edited by hand, so its offsets mean nothing.
    const after = noteSession(stage, source, before && before.size <= entry.size ? before : undefined);
    ledger.set(entry.session, after);
    cursors.set(entry.session, { notes: after });
    const [old, current] = [before?.parts ?? [], after.parts];
    const changed = [...old, ...current].filter((part) => old.includes(part) !== current.includes(part));
    for (const day of changed.flatMap((part) => Object.keys(part.days))) days.add(day);
    // Lets the lock renew itself during a long backfill.
    await setImmediate();
  }
  writeDailyNotes(stage, [...ledger.values()], days);
  writePages(stage, [...ledger.values()]);
  return [...stage.plan(), ...cursors.plan()];
}

/** A note for each of these days, with a line for each session part that was active on it. */
function writeDailyNotes(stage: Stage, sessions: readonly Progress[], days: ReadonlySet<string>): void {
  const all = sessions.flatMap(({ parts }) => parts).sort(oldestFirst);
  for (const day of days) {
    const parts = all.filter((part) => part.days[day]).slice(-MOST_IN_A_DAY);
    const topics = new Set(parts.map((part) => toTitle(part.days[day]?.split(" → ")[0] ?? "")));
    const summary = shorten([...topics].join("; "), 200);
    const fields = { title: `Sessions of ${day}`, summary, type: DAILY_SUMMARY, created: day };
    const lines = parts.map((part) => `- Session: ${part.days[day]} (${part.id})`);
    if (parts.length === 0) removeNote(stage, `daily-${day}`);
    else writeNote(stage, freeId(stage, `daily-${day}`), fields, lines);
  }
}

/** The `current` and `recent` pages. Sessions are ordered by their last turn, whenever they were captured. */
export function writePages(stage: Stage, sessions: readonly Progress[]): void {
  const recent = sessions
    .flatMap(({ parts, turns }) => parts.slice(-1).map((last) => ({ ...last, turns, course: describeCourse(parts) })))
    .filter(({ course }) => course !== "")
    .sort((first, second) => oldestFirst(second, first))
    .slice(0, MOST_RECENT)
    .map((last) => ({ ...last, day: Object.keys(last.days).sort().at(-1) }));
  const pages = {
    recent: recent.map(({ day, course, id }) => `- ${day}: ${shorten(course, 220)} (${id})`),
    current: recent
      .slice(0, 1)
      .flatMap(({ day, turns, id, course, facts = [] }) => [
        `${day}, ${count(turns, "turn")} (${id})`,
        "",
        `- ${course}`,
        ...facts,
      ]),
  };
  for (const [name, lines] of Object.entries(pages))
    stage.write(`${SIDECAR}/indexes/${name}.md`, lines.length > 0 ? Buffer.from(`${lines.join("\n")}\n`) : undefined);
}

/** The first request, and the last thing that is noted after it. */
function describeCourse(parts: readonly NotePart[]): string {
  const steps = parts
    .flatMap(({ days }) => Object.values(days))
    .filter(Boolean)
    .flatMap((line) => line.split(" → "));
  return [...new Set([steps[0], steps.at(-1)])].join(" → ");
}

function oldestFirst(first: NotePart, second: NotePart): number {
  return first.ended - second.ended || byCodeUnit(first.id, second.id);
}
