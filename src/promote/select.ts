import { MemrepoError } from "../errors.js";
import { resolveCommit } from "../git/base.js";
import type { Candidate } from "../inbox/candidate.js";
import type { Inbox } from "../inbox/files.js";
import type { Root } from "../store/root.js";
import { asList, type List } from "../text/list.js";

export interface Selection {
  accepted: Candidate[];
  rejected: Candidate[];
}

/** The named candidates, or all pending ones, less the rejected. */
export function selectCandidates(root: Root, box: Inbox, named: List | undefined, reject: List | undefined): Selection {
  const rejected = findOpen(root, box, reject);
  const chosen = asList(named).length > 0 ? findOpen(root, box, named) : box.pending();
  return { accepted: chosen.filter((candidate) => !rejected.includes(candidate)), rejected };
}

function findOpen(root: Root, box: Inbox, typed: List | undefined): Candidate[] {
  const ids = asList(
    asList(typed).flatMap((item) =>
      item
        .normalize("NFKC")
        .toUpperCase()
        .split(/[\s,、]+/),
    ),
  );
  for (const id of ids) {
    const candidate = box.candidates.find((known) => known.id === id);
    if (candidate && (candidate.state === "pending" || hasLostBranch(root, candidate))) continue;
    const where = candidate?.branch && candidate.state === "proposed" ? ` on the branch ${candidate.branch}` : "";
    const cause = candidate ? `${id} is ${candidate.state} already${where}` : `There is no candidate "${id}"`;
    throw new MemrepoError("unknown-candidate", `${cause}. "memrepo inbox" shows the pending ones.`);
  }
  return box.candidates.filter(({ id }) => ids.includes(id));
}

/** Deleting a promotion's branch must not strand its candidates. If it was merged, the gates find them known. */
function hasLostBranch({ project }: Root, { state, branch }: Candidate): boolean {
  return state === "proposed" && branch !== undefined && !resolveCommit(project, `refs/heads/${branch}`);
}
