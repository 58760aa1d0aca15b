import { formatCandidates } from "../../brief/receipt.js";
import type { InboxChangeResult, InboxEditOptions, InboxRejectOptions, InboxResult } from "../../index.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { type Call, type CommandSpec, commaList, repeated } from "../command.js";
import { TRIGGER_FLAGS, withTriggerFlags } from "./trigger-flags.js";

type Options = InboxEditOptions & InboxRejectOptions;

const EDIT_FLAGS = ["summary", "title", "body", "layer", "appliesTo", "path", "supersedes", ...TRIGGER_FLAGS] as const;

async function run({ args: [typed, ...named], options, open }: Call<Options>): Promise<InboxResult> {
  const action = typed === undefined ? undefined : oneOf("action", typed, ["edit", "reject"]);
  const hasEdit = EDIT_FLAGS.some((flag) => options[flag] !== undefined);
  if (hasEdit && action !== "edit")
    throw new MemrepoError("usage", "Those flags change a candidate. Use them after: memrepo inbox edit C3");
  if (action !== "reject" && options.reason !== undefined)
    throw new MemrepoError("usage", "--reason is for a rejection. Use it after: memrepo inbox reject C3");
  if (action === undefined && options.dryRun)
    throw new MemrepoError("usage", '--dry-run is for "inbox edit" and "inbox reject". Leave it out.');

  const memory = await open();
  if (action === undefined) return memory.inbox();
  if (action === "reject") return memory.inbox("reject", named, options);
  if (hasEdit) return memory.inbox("edit", named, options);
  if (!process.stdin.isTTY && !process.env.VISUAL && !process.env.EDITOR)
    throw new MemrepoError("no-terminal", "There is no terminal for an editor. Give the change, as with --summary.");
  const { editInEditor } = await import("../edit-candidate.js");
  const { runEditor } = await import("../console/programs.js");
  return editInEditor(memory, named, (file) => runEditor(file, memory.root), options.dryRun);
}

export function describeChange({ edited, rejected, refused }: Partial<InboxChangeResult>): string[] {
  if (!edited || !rejected || !refused) return [];
  const lines = [
    ...edited.map((id) => `Edited: ${id}`),
    ...(rejected.length > 0 ? [`Rejected: ${rejected.join(", ")}`] : []),
    ...refused.map(({ candidate_id, reasons }) => `${candidate_id} stays as it was: ${reasons.join(" ")}`),
  ];
  return lines.length > 0 ? lines : ["Nothing changed."];
}

export const command: CommandSpec<Options, InboxResult & Partial<InboxChangeResult>> = {
  summary: "show, edit or reject the candidates that wait for your review",
  writes: true,
  examples: [
    "memrepo inbox",
    'memrepo inbox edit C3 --summary "Refunds round half to even." --path "src/billing/**"',
    'memrepo inbox reject C3,C4 --reason "only true for the demo"',
  ],
  declare: (command) =>
    withTriggerFlags(command)
      .argument("[action]", "edit (with no flag, in your editor) or reject")
      .argument("[candidates...]", "such as C3; several for reject")
      .option("--summary <text>", "edit: the statement")
      .option("--title <text>", "edit: its title")
      .option("--body <text>", "edit: the detail")
      .option("--layer <layer>", "edit: core, platform, learnings or personal")
      .option("--applies-to <agent>", "edit: the agent of a platform rule, or all")
      .option("--path <glob>", 'edit: files that it concerns; may be repeated; "" for none', repeated)
      .option("--supersedes <ids>", 'edit: the memories that it replaces; "" for none', commaList)
      .option("--reason <text>", "reject: why; the next promotion commits this, and not their text"),
  run,
  format: formatCandidates,
  notices: (result, { dryRun }) => [...describeChange(result), ...(dryRun ? ["Dry run: nothing was written."] : [])],
  hasFailed: ({ refused = [] }) => refused.length > 0,
};
