import { hasModel } from "../../language/model/ask.js";
import { type Delivery, deliver } from "../../review/inbox/deliver.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { answerBrief } from "./brief/answer.js";
import { type Brief, makeBrief } from "./brief/brief.js";
import { distillList } from "./list/distill-list.js";
import type { ListedCandidate } from "./list/item.js";
import { distillWithModel } from "./model.js";
import { repairRepeated } from "./repeats.js";
import { distillWithRules } from "./rules.js";

export type { Brief };

export interface DistillOptions {
  /** An agent's own list, taken instead of the evidence: a file, `-` for standard input, or the list itself. */
  candidates?: string | readonly ListedCandidate[] | { candidates: readonly ListedCandidate[] };
  /** The id of the brief that `candidates` answers. Each candidate then needs a `quote` from it. */
  answers?: string;
  /** Use the rules even though a model is set. */
  rules?: boolean;
  /** Nobody will see the result, as in a hook: its candidates do not count as shown, and `model.dailyRequests` applies. */
  background?: boolean;
  /** The host that ran the session, which `model.command: auto` stands for. */
  agent?: string | undefined;
  dryRun?: boolean;
}

export interface BriefOptions {
  /** Give the next unread evidence with an instruction, for any agent to answer. */
  brief: true;
  dryRun?: boolean;
}

export type DistillResult = Delivery;

/** Puts what is worth keeping in the inbox, from an agent's list or from the evidence that is new since the last call. */
export async function distill(root: Root, options: DistillOptions): Promise<DistillResult> {
  assertOneWay(options);
  const { candidates, answers } = options;
  if (answers !== undefined)
    return repairRepeated(root, await answerBrief(root, answers, candidates, options), options);
  const delivery = await (candidates === undefined
    ? distillEvidence(root, options)
    : distillList(root, candidates, options));
  return repairRepeated(root, delivery, options);
}

export async function brief(root: Root, options: BriefOptions): Promise<Brief> {
  assertOneWay(options);
  return makeBrief(root, options.dryRun);
}

function assertOneWay({ brief, candidates, rules, answers }: DistillOptions & Partial<BriefOptions>): void {
  const ways = Object.entries({ brief, candidates, rules }).filter(
    ([, value]) => value !== undefined && value !== false,
  );
  if (ways.length > 1) {
    const flags = ways.map(([name]) => `--${name}`).join(" and ");
    throw new MemrepoError("invalid-option", `${flags} exclude each other. Choose one.`);
  }
  if (answers !== undefined && candidates === undefined) {
    throw new MemrepoError("invalid-option", "--answers needs the answer too. Give it with --candidates <file>.");
  }
}

// The rules run beside a model too, so that "remember this" never depends on one.
async function distillEvidence(root: Root, options: DistillOptions): Promise<DistillResult> {
  const model = !options.rules && hasModel(root.settings) ? await distillWithModel(root, options) : undefined;
  const { proposals, progress, warnings } = distillWithRules(root);
  const delivery = await deliver(root, [...(model?.undelivered ?? []), ...proposals], { ...options, progress });
  return {
    ...delivery,
    discarded: [...(model?.discarded ?? []), ...delivery.discarded],
    warnings: [...warnings, ...(model?.warnings ?? []), ...delivery.warnings],
  };
}
