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

interface Choice {
  named: List | undefined;
  reject: List | undefined;
  /** A hook may have added a candidate since the user last looked, and what is published cannot be taken back. */
  onlyShown: boolean | undefined;
}

/** The named candidates, or all pending ones, less the rejected. */
export function selectCandidates(root: Root, box: Inbox, { named, reject, onlyShown }: Choice): Selection {
  const rejected = findOpen(root, box, reject);
  const chosen = (asList(named).length > 0 ? findOpen(root, box, named) : box.pending()).filter(
    (candidate) => !rejected.includes(candidate),
  );
  const unseen = chosen.filter(({ wasShown }) => onlyShown && !wasShown);
  if (unseen.length > 0) {
    box.warnings.push(
      `Not published, since you have not seen them: ${unseen.map(({ id }) => id).join(", ")}. Run "memrepo inbox" first.`,
    );
  }
  return { accepted: chosen.filter((candidate) => !unseen.includes(candidate)), rejected };
}

function findOpen(root: Root, box: Inbox, typed: List | undefined): Candidate[] {
  const spelled = asList(typed).join(",").normalize("NFKC").toUpperCase();
  const ids = asList(spelled.split(/[\s,、]+/));
  for (const id of ids) {
    const candidate = box.candidates.find((known) => known.id === id);
    if (candidate && (candidate.state === "pending" || hasLostBranch(root, candidate))) continue;
    const where = candidate?.state === "proposed" ? ` on the branch ${candidate.promotion?.branch}` : "";
    const cause = candidate ? `${id} is ${candidate.state} already${where}` : `There is no candidate "${id}"`;
    throw new MemrepoError("unknown-candidate", `${cause}. "memrepo inbox" shows the pending ones.`);
  }
  return box.candidates.filter(({ id }) => ids.includes(id));
}

/** Deleting a promotion's branch must not strand its candidates. If it was merged, the gates find them known. */
function hasLostBranch({ project }: Root, { state, promotion }: Candidate): boolean {
  return state === "proposed" && !resolveCommit(project, `refs/heads/${promotion?.branch}`);
}
