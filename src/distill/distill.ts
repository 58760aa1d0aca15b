import { MemrepoError } from "../errors.js";
import type { Proposal } from "../inbox/candidate.js";
import { type Delivery, deliver } from "../inbox/deliver.js";
import { Inbox } from "../inbox/files.js";
import { hasModel } from "../model/ask.js";
import { extractStatements } from "../statements/index.js";
import { listSessions, readTurns } from "../store/evidence.js";
import type { Root } from "../store/root.js";
import type { Turn } from "../store/turn.js";
import { count } from "../text/lines.js";
import { distillList } from "./list/distill-list.js";
import type { ListedCandidate } from "./list/item.js";
import { ModelDistiller } from "./model/distiller.js";
import { toProposal } from "./proposal.js";

const TURNS_PER_BATCH = 200;

export interface DistillOptions {
  /** An agent's own list, taken instead of the evidence: a file, `-` for standard input, or the list itself. */
  candidates?: string | readonly ListedCandidate[] | { candidates: readonly ListedCandidate[] };
  /** Use the rules even though a model is set. */
  rules?: boolean;
  /** Nobody will see the result, as in a hook, so its candidates do not count as shown. */
  background?: boolean;
  /** The user did not ask for this run, so the daily cap on model calls applies. */
  isBackground?: boolean;
  /** The host that ran the session, which `model.command: auto` stands for. */
  agent?: string | undefined;
  dryRun?: boolean;
}

export type DistillResult = Delivery;

/** Puts what is worth keeping in the inbox, from an agent's list or from the evidence that is new since the last call. */
export async function distill(root: Root, options: DistillOptions): Promise<DistillResult> {
  if (options.candidates === undefined) return distillEvidence(root, options);
  if (options.rules)
    throw new MemrepoError("invalid-option", "--candidates and --rules exclude each other. Choose one.");
  return distillList(root, options.candidates, options);
}

// Only the delivery takes the lock, so a slow model holds up no other command.
async function distillEvidence(root: Root, options: DistillOptions): Promise<DistillResult> {
  const model = !options.rules && hasModel(root.settings) ? new ModelDistiller(root) : undefined;
  const distilled = new Inbox(root).readProgress();
  const progress = new Map<string, number>();
  const proposals: Proposal[] = [];
  const warnings: string[] = [];

  for (const { session, file, path, size } of listSessions(root).sort((a, b) => a.mtimeMs - b.mtimeMs)) {
    const done = distilled.get(session) ?? 0;
    if (done === size) continue;
    const turns = readTurns(file, done < size ? done : 0);
    for (const batch of inBatches(turns)) {
      const statements = model ? await model.extract(batch) : extractStatements(batch);
      for (const statement of statements) proposals.push(toProposal(statement, session));
    }
    progress.set(session, turns.offset);
    if (turns.damaged > 0) warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
  }

  const delivery = await deliver(root, proposals, { ...options, progress });
  return { ...delivery, warnings: [...warnings, ...(model?.warnings() ?? []), ...delivery.warnings] };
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
