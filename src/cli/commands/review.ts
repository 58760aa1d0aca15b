import { describeRest, formatCandidates, headlineOf } from "../../brief/receipt.js";
import {
  type EditOptions,
  type InboxChangeResult,
  type InboxRejectOptions,
  type InboxResult,
  type Memrepo,
  MemrepoError,
  type PromoteOptions,
  type PromoteResult,
} from "../../index.js";
import { oneOf } from "../../text/errors.js";
import { count, oneLine, shorten } from "../../text/lines.js";
import { asList } from "../../text/list.js";
import { type Call, type CommandSpec, commaList, hasEditFlag, withEditFlags } from "../command.js";
import { withoutControls } from "../output.js";

type Options = EditOptions & InboxRejectOptions;

const MOST_FILES_IN_FULL = 5;

async function runInbox({ args: [typed, ...named], options, open }: Call<Options>): Promise<InboxResult> {
  const action = typed === undefined ? undefined : oneOf("action", typed, ["edit", "reject"]);
  const hasEdit = hasEditFlag(options);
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
  const { editInEditor, ownEditor } = await import("../editor.js");
  return editInEditor(memory, named, ownEditor(memory), options.dryRun);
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

export const inboxCommand: CommandSpec<Options, InboxResult & Partial<InboxChangeResult>> = {
  summary: "show, edit or reject the candidates that wait for your review",
  writes: true,
  examples: [
    "memrepo inbox",
    'memrepo inbox edit C3 --summary "Refunds round half to even." --path "src/billing/**"',
    'memrepo inbox reject C3,C4 --reason "only true for the demo"',
  ],
  declare: (command) =>
    withEditFlags(command)
      .argument("[action]", "edit (with no flag, in your editor) or reject")
      .argument("[candidates...]", "such as C3; several for reject")
      .option("--reason <text>", "reject: why; the next promotion commits this, and not their text"),
  run: runInbox,
  format: formatCandidates,
  notices: (result, { dryRun }) => [...describeChange(result), ...(dryRun ? ["Dry run: nothing was written."] : [])],
  hasFailed: ({ refused = [] }) => refused.length > 0,
};

export function describePromotion(
  { base, branch, url, accepted, rejected, refused, files, privateFiles }: PromoteResult,
  { dryRun, pr, to }: PromoteOptions,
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
  else if (files.length > 0)
    lines.push(
      to ? `Written into ${to}. Nothing is committed there.` : "Written into the working tree. Review and commit it.",
    );
  return lines.filter((line) => line !== false);
}

export const promoteCommand: CommandSpec<PromoteOptions & { interactive?: boolean }, PromoteResult> = {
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
      .option("--to <root>", "write into another root: ~/.agent-memory, or a checkout of your organisation's")
      .option("--pr", "push, and open a pull request or add to your open one")
      .option("--not-secret <candidates>", "your word that what looks like a credential in these is none", commaList)
      .option("--signoff", "add your Signed-off-by line to the commit")
      .option("-i, --interactive", "untick the candidates to reject in a checklist"),
  async run({ args, options, open }) {
    const memory = await open();
    if (!options.interactive) return memory.promote(args.length > 0 ? args : undefined, options);
    const { named, ...review } = await reviewInChecklist(memory, args, options);
    return memory.promote(named, { ...options, ...review });
  },
  // Only the patch is on stdout, so that it can be piped into `git apply`. Git shows a long one that is applied already.
  format: ({ diff, files, branch }, { dryRun }) =>
    dryRun || branch || files.length <= MOST_FILES_IN_FULL ? diff : `Changed ${count(files.length, "file")}.`,
  notices: describePromotion,
  hasFailed: ({ refused }) => refused.length > 0,
};

interface InboxChoices extends Pick<PromoteOptions, "reject" | "reason"> {
  named: string[];
}

/** Every candidate starts ticked, and the user unticks those to reject. */
async function reviewInChecklist(
  memory: Memrepo,
  named: string[],
  { reject, reason }: PromoteOptions,
): Promise<InboxChoices> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) {
    throw new MemrepoError("no-terminal", 'The checklist needs a terminal. Use "memrepo inbox", then --reject.');
  }
  const wanted = named.map((id) => id.toUpperCase());
  const candidates = (await memory.inbox()).candidates.filter(
    ({ candidate_id }) => wanted.length === 0 || wanted.includes(candidate_id),
  );
  if (candidates.length === 0) return { named, reject, reason };

  const { multiselect, text } = await import("@clack/prompts");
  const ids = candidates.map(({ candidate_id }) => candidate_id);
  const unticked = asList(reject).map((id) => id.toUpperCase());
  const kept = unlessCancelled(
    await multiselect({
      message: "Untick what you reject",
      options: candidates.map((entry) => ({
        value: entry.candidate_id,
        label: withoutControls(`${entry.candidate_id} ${shorten(headlineOf(entry), 400)}`),
        hint: withoutControls(
          `${entry.decision} → ${entry.recommended_destination}${entry.target ? `, concerns ${entry.target}` : ""}: ${oneLine([entry.why, ...describeRest(entry)].join("; "))}`,
        ),
      })),
      initialValues: ids.filter((id) => !unticked.includes(id)),
      required: false,
      output: process.stderr,
    }),
  );
  const rejected = ids.filter((id) => !kept.includes(id));
  if (rejected.length === 0 || reason !== undefined) return { named: ids, reject: rejected, reason };
  const typed = await text({
    message: "Why? The reason is committed; the rejected text is not.",
    output: process.stderr,
  });
  return { named: ids, reject: rejected, reason: unlessCancelled(typed) };
}

/** A prompt answers with a symbol when it is cancelled. */
function unlessCancelled<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (typeof answer === "symbol") throw new MemrepoError("cancelled", "Cancelled; nothing was promoted.");
  return answer as Exclude<Answer, symbol>;
}
