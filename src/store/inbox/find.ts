import { MemrepoError } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { resolveCommit } from "../git/base.js";
import type { Root } from "../root.js";
import type { Candidate } from "./candidate.js";
import type { Inbox } from "./inbox.js";

/** Candidates' ids as people type them: in any case or width, between commas or spaces. */
export function readCandidateIds(typed: List | undefined): string[] {
  const spelled = asList(typed).join(",").normalize("NFKC").toUpperCase();
  return asList(spelled.split(/[\s,、]+/));
}

/** The named candidates. It is an error if one is no longer the user's to decide on. */
export function findOpen(root: Root, box: Inbox, typed: List | undefined): Candidate[] {
  const ids = readCandidateIds(typed);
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
