import type { PromoteOptions, PromoteResult } from "../../review/promote/promote.js";
import { type CommandSpec, commaList } from "../command.js";

function describe(
  { base, branch, url, accepted, rejected, refused, files, privateFiles }: PromoteResult,
  { dryRun, pr }: PromoteOptions,
): string[] {
  if (accepted.length + rejected.length + refused.length === 0 && !branch) return ["No candidate is waiting."];
  const lines = [
    accepted.length > 0 && `Accepted: ${accepted.join(", ")}`,
    rejected.length > 0 && `Rejected: ${rejected.join(", ")}`,
    ...refused.map(({ candidate_id, reasons }) => `Refused ${candidate_id}: ${reasons.join(" ")}`),
    ...privateFiles.map((path) => `Private: ${path}`),
  ];
  if (dryRun) lines.push("Dry run: nothing was written.");
  else if (url) lines.push(`Pushed ${branch}: ${url}`);
  else if (branch && pr) lines.push(`Pushed ${branch}.`);
  else if (branch)
    lines.push(`Committed to ${branch}, off ${base}. Publish it with "memrepo promote --pr", or: git merge ${branch}`);
  else if (files.length > 0) lines.push("Written into the working tree. Review and commit it.");
  return lines.filter((line) => line !== false);
}

export const command: CommandSpec<PromoteOptions & { interactive?: boolean }, PromoteResult> = {
  summary: "commit the pending candidates, less the rejected, to a branch for review",
  writes: true,
  examples: [
    "memrepo promote",
    'memrepo promote --reject C2 --reason "only true for the demo"',
    "memrepo promote -i --pr",
  ],
  declare: (command) =>
    command
      .argument("[candidates...]", "such as C1 C3 (default: all pending)")
      .option("--reject <candidates>", "such as C2,C4; they are not proposed again", commaList)
      .option("--reason <text>", "why they are rejected; this is committed, their text is not")
      .option("--base <ref>", "the branch to start from (default: the reviewed branch)")
      .option("--here", "write into the working tree instead of a branch")
      .option("--pr", "push, and open a pull request or add to your open one")
      .option("--signoff", "add your Signed-off-by line to the commit")
      .option("-i, --interactive", "untick the candidates to reject in a checklist"),
  async run({ args, options, open }) {
    const memory = await open();
    if (!options.interactive) return memory.promote(args.length > 0 ? args : undefined, options);
    const { named, ...review } = await (await import("../checklist.js")).reviewInChecklist(memory, args, options);
    return memory.promote(named, { ...options, ...review });
  },
  // Only the patch is on stdout, so that it can be piped into `git apply`.
  format: ({ diff }) => diff,
  notices: describe,
  hasFailed: ({ refused }) => refused.length > 0,
};
