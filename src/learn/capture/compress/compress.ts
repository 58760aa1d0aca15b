import { setImmediate } from "node:timers/promises";
import { applyPlan } from "../../../store/apply.js";
import { listSessions } from "../../../store/evidence.js";
import { withLock } from "../../../store/lock.js";
import type { Plan } from "../../../store/plan.js";
import type { Root } from "../../../store/root.js";
import { LEDGER_PATH, readLedger, renderLedger } from "../../../store/session-ledger.js";
import { Stage } from "../../../store/stage.js";
import { folderTree } from "../../../store/tree.js";
import { REVIEW_SESSION } from "../../../store/turn.js";
import { explainSystemError, MemrepoError, systemCode } from "../../../text/errors.js";
import { withProgress } from "../../../text/progress.js";
import { writeDailyNotes, writePages } from "./overviews.js";
import { summariseSession } from "./session-notes.js";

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

async function planNotes(root: Root): Promise<Plan> {
  const stage = new Stage(folderTree(root.privateDir), "private");
  const known = readLedger(root);
  // A code review is no session of the user's, so it gets no note.
  const evidence = listSessions(root).filter(({ session }) => !session.startsWith(REVIEW_SESSION));
  const grown = evidence.filter(({ session, size }) => known.get(session)?.size !== size);
  if (grown.length === 0) return [];

  const present = new Set(evidence.map(({ session }) => session));
  const ledger = new Map([...known].filter(([session]) => present.has(session)));
  const days = new Set<string>();
  for (const entry of withProgress(root, "Writing session notes", grown)) {
    const before = known.get(entry.session);
    // Evidence that shrank was edited by hand, so its offsets mean nothing.
    const after = summariseSession(stage, root.project, entry, before && before.size < entry.size ? before : undefined);
    ledger.set(entry.session, after);
    const [old, current] = [before?.parts ?? [], after.parts];
    const changed = [...old, ...current].filter((part) => old.includes(part) !== current.includes(part));
    for (const day of changed.flatMap((part) => Object.keys(part.days))) days.add(day);
    // Lets the lock renew itself during a long backfill.
    await setImmediate();
  }
  writeDailyNotes(stage, [...ledger.values()], days);
  writePages(stage, root, [...ledger.values()]);
  stage.write(LEDGER_PATH, renderLedger(ledger));
  return stage.plan();
}
