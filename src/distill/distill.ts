import type { Proposal } from "../inbox/candidate.js";
import { type Delivery, deliver } from "../inbox/deliver.js";
import { Inbox } from "../inbox/files.js";
import { listSessions, readTurns } from "../store/evidence.js";
import type { Root } from "../store/root.js";
import type { Turn } from "../store/turn.js";
import { count } from "../text/lines.js";
import { toProposal } from "./proposal.js";
import { extractStatements } from "./rules/index.js";

const TURNS_PER_BATCH = 200;

export interface DistillOptions {
  /** Nobody will see the result, as in a hook, so its candidates do not count as shown. */
  background?: boolean;
  dryRun?: boolean;
}

export type DistillResult = Delivery;

/** Reads the evidence that is new since the last call, and puts what is worth keeping in the inbox. */
export async function distill(root: Root, options: DistillOptions): Promise<DistillResult> {
  const distilled = new Inbox(root).readProgress();
  const progress = new Map<string, number>();
  const proposals: Proposal[] = [];
  const warnings: string[] = [];

  for (const { session, file, path, size } of listSessions(root).sort((a, b) => a.mtimeMs - b.mtimeMs)) {
    const done = distilled.get(session) ?? 0;
    if (done === size) continue;
    const turns = readTurns(file, done < size ? done : 0);
    for (const batch of inBatches(turns)) {
      for (const statement of extractStatements(batch)) proposals.push(toProposal(statement, session));
    }
    progress.set(session, turns.offset);
    if (turns.damaged > 0) warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
  }

  const delivery = await deliver(root, proposals, { ...options, progress });
  return { ...delivery, warnings: [...warnings, ...delivery.warnings] };
}

/** A batch ends after a human's turn, so that the assistant's words stay with the reply that they explain. */
function* inBatches(turns: Iterable<Turn>): Generator<Turn[]> {
  let batch: Turn[] = [];
  for (const turn of turns) {
    batch.push(turn);
    if (batch.length >= TURNS_PER_BATCH * (turn.role === "user" ? 1 : 2)) {
      yield batch;
      batch = [];
    }
  }
  yield batch;
}
