import { isCancel, multiselect, text } from "@clack/prompts";
import { type Memrepo, MemrepoError, type PromoteOptions } from "../index.js";
import { shorten } from "../text/lines.js";
import { asList } from "../text/list.js";
import { withoutControls } from "./output.js";

interface InboxChoices extends Pick<PromoteOptions, "reject" | "reason"> {
  named: string[];
}

/** Review is by rejection: everything starts ticked. */
export async function reviewInChecklist(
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

  const ids = candidates.map(({ candidate_id }) => candidate_id);
  const unticked = asList(reject).map((id) => id.toUpperCase());
  const kept = unlessCancelled(
    await multiselect({
      message: "Untick what you reject",
      options: candidates.map(({ candidate_id, summary, decision, recommended_destination, target }) => ({
        value: candidate_id,
        label: withoutControls(`${candidate_id} ${shorten(summary, 400)}`),
        hint: withoutControls(`${decision} → ${recommended_destination}${target ? `, concerns ${target}` : ""}`),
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

function unlessCancelled<Answer>(answer: Answer): Exclude<Answer, symbol> {
  if (isCancel(answer)) throw new MemrepoError("cancelled", "Cancelled; nothing was promoted.");
  return answer as Exclude<Answer, symbol>;
}
