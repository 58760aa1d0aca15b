import { isDeepStrictEqual } from "node:util";
import type { Candidate, Proposal, Revision } from "../../store/inbox/candidate.js";
import type { Inbox } from "../../store/inbox/inbox.js";
import { roundPath } from "../../store/layout.js";
import { REPAIR_SUBJECT } from "../../store/repeats.js";
import type { Tree } from "../../store/tree.js";

/** Whether the inbox has this revision, or one on its subject that must land first. */
function isKnownRevision(box: Inbox, { subject, key, basis, isAnswer }: Revision, trees: readonly Tree[]): boolean {
  return box.candidates.some(({ revision, state, promotion }) => {
    if (revision?.subject !== subject || state === "withdrawn") return false;
    if (state === "proposed") return true;
    if (revision.key !== key) return false;
    if (state === "pending") return !isAnswer && isDeepStrictEqual(revision.basis, basis);
    // One that was promoted with --here and then thrown away is due again.
    return state === "rejected" || trees.some((tree) => tree.read(roundPath(promotion?.round ?? "")));
  });
}

/** Puts a revision in the inbox. A pending one on its subject is brought up to date, and keeps its number. */
export function receiveRevision(box: Inbox, proposal: Proposal, revision: Revision, trees: readonly Tree[]): Candidate {
  if (isKnownRevision(box, revision, trees))
    return box.candidates.findLast((candidate) => subjectOf(candidate) === revision.subject) as Candidate;
  const earlier = box.pending().find((candidate) => subjectOf(candidate) === revision.subject);
  if (earlier) box.update(earlier, { ...proposal, wasShown: false });
  else box.add(proposal);
  return earlier ?? (box.candidates.at(-1) as Candidate);
}

/** Closes the pending revisions that the memories no longer call for. */
export function withdrawOthers(box: Inbox, proposals: readonly Proposal[]): void {
  const due = new Set(proposals.map(subjectOf));
  for (const candidate of box.pending())
    if (
      candidate.revision &&
      !candidate.revision.isAnswer &&
      !candidate.revision.subject.startsWith(REPAIR_SUBJECT) &&
      !due.has(subjectOf(candidate))
    )
      box.update(candidate, { state: "withdrawn" });
}

function subjectOf({ revision }: Proposal): string | undefined {
  return revision?.subject;
}
