import type { Candidate } from "../../store/private/candidate.js";
import { findOpen, type Inbox } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import type { List } from "../../text/list.js";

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
  const chosen = (named === undefined ? box.pending() : findOpen(root, box, named)).filter(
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
