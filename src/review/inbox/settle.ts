import { commitTree } from "../../store/commit-tree.js";
import type { Base } from "../../store/git/base.js";
import { type Candidate, hasOwnFile } from "../../store/inbox/candidate.js";
import type { Inbox } from "../../store/inbox/inbox.js";
import { TRACKED_LAYERS } from "../../store/layout.js";
import { readTreeMemories } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import type { Tree } from "../../store/tree.js";

const DELETED = ["A reviewer deleted it"];

/** Closes the rounds that have reached the base. It goes by ids, not commits, so it holds however they were merged. */
export function settleLanded(root: Root, box: Inbox, base: Base | undefined): void {
  const travelling = box.candidates.filter(({ promotion }) => promotion?.branch !== undefined);
  if (base === undefined || travelling.length === 0) return;
  const ids = idsIn(commitTree(root, base.commit));
  const isThere = (candidate: Candidate): boolean =>
    hasOwnFile(candidate) && ids.has(candidate.promotion?.memoryId ?? "");
  // A reviewer may also have deleted the summary, so one of its memories is proof enough.
  const arrived = travelling.filter(
    (candidate) => ids.has(`round-${candidate.promotion?.round}`) || isThere(candidate),
  );
  const rounds = new Set(arrived.map(({ promotion }) => promotion?.round));

  for (const candidate of travelling.filter(({ promotion }) => rounds.has(promotion?.round))) {
    const isRejected = candidate.state === "rejected" || (hasOwnFile(candidate) && !isThere(candidate));
    const { branch: _merged, ...promotion } = candidate.promotion ?? { reasons: [] };
    box.update(candidate, { state: isRejected ? "rejected" : "landed", promotion });
  }
}

/** Marks the candidates whose memory a reviewer has deleted from an open branch. */
export function rejectDeleted(box: Inbox, tree: Tree, branch: string): void {
  const ids = idsIn(tree);
  for (const candidate of box.candidates) {
    const { state, promotion } = candidate;
    if (state !== "proposed" || promotion?.branch !== branch || !hasOwnFile(candidate)) continue;
    if (!ids.has(promotion.memoryId ?? ""))
      box.update(candidate, { state: "rejected", promotion: { ...promotion, reasons: DELETED } });
  }
}

export function idsIn(tree: Tree): Set<string> {
  const { memories, problems } = readTreeMemories(tree, TRACKED_LAYERS);
  // A file that cannot be read is still there, and is named after its id.
  return new Set([...memories.map(({ id }) => id), ...problems.map(({ path }) => path.replace(/^.*\/|\.md$/g, ""))]);
}
