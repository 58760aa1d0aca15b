import type { Delivery } from "../review/inbox/deliver.js";
import type { InboxEntry, InboxResult } from "../review/inbox/inbox.js";
import { describeGuard } from "../store/guard.js";
import { count } from "../text/lines.js";
import { readPackageFile } from "../text/package-files.js";
import { fillTemplate } from "../text/template.js";

function describe({
  candidate_id,
  summary,
  decision,
  recommended_destination,
  why,
  reasons,
  paths,
  commands,
  guard,
}: InboxEntry): string {
  const triggers = [...paths, ...commands];
  const files = triggers.length > 0 ? ` (${triggers.join(", ")})` : "";
  const details = [
    `${decision} → ${recommended_destination}${files}: ${why}`,
    ...(guard ? [describeGuard(guard)] : []),
    ...reasons,
  ];
  return [`${candidate_id.padEnd(4)} ${summary}`, ...details].join("\n     ");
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
