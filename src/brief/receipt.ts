import type { Delivery } from "../review/inbox/deliver.js";
import type { InboxEntry, InboxResult } from "../review/inbox/inbox.js";
import { SCENARIO } from "../store/memory/digest.js";
import { ENTITY } from "../store/memory/entity.js";
import { describeGuard } from "../store/memory/memory.js";
import { count, fillTemplate } from "../text/lines.js";
import { readPackageFile } from "../text/package-files.js";
import type { Brief, Receipt } from "./task.js";

/** What the user approves. An entity or a scenario is known by its title, which its summary may not hold. */
export function headlineOf({ type, title, summary }: InboxEntry): string {
  return [ENTITY, SCENARIO].includes(type) && !summary.startsWith(title.replace(/…$/, ""))
    ? `${title}: ${summary}`
    : summary;
}

export function describeRest({ also_committed }: InboxEntry): string[] {
  return Object.entries(also_committed).map(([name, text]) => `${name}: ${text.replaceAll("\n", "\n       ")}`);
}

function describe(entry: InboxEntry): string {
  const { candidate_id, decision, recommended_destination, why, reasons, arrives, guard, proof } = entry;
  const details = [
    `${decision} → ${recommended_destination} (${arrives}): ${why}`,
    ...(guard ? [describeGuard(guard)] : []),
    ...(proof?.split("\n") ?? []),
    ...describeRest(entry),
    ...reasons,
  ];
  return [`${candidate_id.padEnd(4)} ${headlineOf(entry)}`, ...details].join("\n     ");
}

export function formatCandidates({ candidates }: InboxResult): string {
  const last = candidates.at(-1);
  if (last === undefined) return "No candidate is waiting.";
  return fillTemplate(readPackageFile("templates/distillation-report.md"), {
    headline: `${count(candidates.length, "candidate is", "candidates are")} waiting:`,
    candidates: candidates.map(describe).join("\n"),
    example: last.candidate_id,
  });
}

export function formatDelivery(result: Delivery): string {
  const discards = result.discarded.map(({ evidence, reason }) => `Discarded ${evidence}: ${reason}`);
  return [...discards, formatCandidates(result)].join("\n");
}

export function isBriefOrReceipt(result: object): result is Brief | Receipt {
  return "task" in result;
}

export function formatBriefOrReceipt(result: Brief | Receipt): string {
  if ("text" in result) return result.text;
  const { task, hasMore } = result;
  const next = hasMore ? `For the next brief: memrepo ${task} --brief` : `Nothing more is due for ${task}.`;
  const answers = 'On a yes, run "memrepo promote <ids> --here"; on a no, "memrepo inbox reject <ids>".';
  return [...formatOutcomes(result, answers), ...(task ? [next] : [])].join("\n");
}

/** `answers` says how this reader passes on the user's yes or no. */
export function formatOutcomes({ outcomes, candidates }: Receipt, answers: string): string[] {
  const isWaiting = candidates.some((entry) => outcomes.some((one) => one.candidate_id === entry.candidate_id));
  const dropped = outcomes.filter(({ outcome }) => outcome === "dropped").length;
  return [
    ...outcomes.map(({ index, outcome, reason }) => `Item ${index + 1}, ${outcome}: ${reason}`),
    ...(outcomes.length === 0 ? ["The list is empty."] : []),
    ...(dropped > 0 ? ["A dropped item can be mended and sent again in the same way."] : []),
    ...(isWaiting ? [`Tell the user in one line what you noted, and ask whether to keep it. ${answers}`] : []),
  ];
}
