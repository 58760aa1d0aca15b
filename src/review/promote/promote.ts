import { resolveCommit } from "../../store/git/base.js";
import { type BranchMove, commitFiles, signOff } from "../../store/git/commit.js";
import { commitTree } from "../../store/git/commit-tree.js";
import { INDEX_FILE } from "../../store/layout.js";
import { isForTeam } from "../../store/private/candidate.js";
import { Inbox, readCandidateIds } from "../../store/private/inbox.js";
import { findReviewedBase } from "../../store/reviewed.js";
import { projectPath, type Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { applyPlan } from "../../store/write/apply.js";
import { finishInterruptedWrite, withLockUnless } from "../../store/write/lock.js";
import { diffPlan } from "../../store/write/plan-diff.js";
import { MemrepoError } from "../../text/errors.js";
import type { List } from "../../text/list.js";
import { rejectDeleted, reopenKept, settleLanded } from "../inbox/settle.js";
import { type PlannedPromotion, planPromotion, selectCandidates } from "./plan.js";
import type { Upstream } from "./publish.js";
import {
  assertNotCheckedOut,
  findPromotionBase,
  openBranches,
  type Target,
  targetInRoot,
  targetOnBase,
  tipWithReview,
} from "./target.js";

export interface PromoteOptions {
  /** Candidates to reject. No teammate's distiller proposes them again. */
  reject?: List;
  /** Why they are rejected. It is committed; their text is not. */
  reason?: string;
  /** The branch to start from. Default: the reviewed branch. */
  base?: string;
  /** Write into the working tree instead of a branch. */
  here?: boolean;
  /** Write into the working tree of another root: `~/.agent-memory`, which is made if missing, or an organisation's. */
  to?: string;
  /** Push, and open a pull request or add to your open one. It takes only candidates that you have been shown. */
  pr?: boolean;
  /** A person's word that what looks like a credential in these candidates is none. */
  notSecret?: List;
  /** Add your Signed-off-by line to the commit. Default: the setting `promote.signoff`. */
  signoff?: boolean;
  dryRun?: boolean;
}

export interface PromoteResult {
  base: string | null;
  branch: string | null;
  commit: string | null;
  /** The pull request, or the page on which to open it. */
  url: string | null;
  accepted: string[];
  rejected: string[];
  /** Candidates that the gates turned away. They stay pending. */
  refused: Array<{ candidate_id: string; reasons: string[] }>;
  /** The tracked files that change. */
  files: string[];
  /** The files of personal memory that change. They are never committed. */
  privateFiles: string[];
  diff: string;
  warnings: string[];
}

/** Puts the named candidates into the working tree. Only a revision needs a summary there, by which it is known again. */
export function keep(root: Root, named: List, reject?: List): Promise<PromoteResult> {
  const ids = readCandidateIds(named);
  return withLockUnless(false, root, () => {
    const isBare = !new Inbox(root).candidates.some(({ id, revision }) => revision && ids.includes(id));
    return promoteLocally(root, ids, { here: true, reject }, undefined, { tree: folderTree(root.dir), isBare });
  });
}

export async function promote(
  root: Root,
  named: List | undefined,
  options: PromoteOptions,
  makeRoot: (dir: string) => Promise<unknown>,
): Promise<PromoteResult> {
  const ways = (["here", "pr", "to"] as const).filter((way) => (options[way] ?? false) !== false);
  if (ways.length > 1)
    throw new MemrepoError("invalid-option", `--${ways.join(" and --")} exclude each other. Choose one.`);
  if (options.to !== undefined) {
    const target = await targetInRoot(options.to);
    if (!options.dryRun && target.other && !target.tree.read(INDEX_FILE)) await makeRoot(target.other.dir);
    if (!options.dryRun && target.other) await finishInterruptedWrite(target.other);
    return withLockUnless(options.dryRun, root, () => promoteLocally(root, named, options, undefined, target));
  }
  if (!options.pr) return withLockUnless(options.dryRun, root, () => promoteLocally(root, named, options));

  // The network is slow, so it is used outside the lock.
  const { findUpstream, publishBranch } = await import("./publish.js");
  const upstream = await findUpstream(root, options.base, options.dryRun);
  const result = await withLockUnless(options.dryRun, root, () => promoteLocally(root, named, options, upstream));
  const warnings = [...result.warnings, ...upstream.warnings];
  const url = result.branch && !options.dryRun ? await publishBranch(root, upstream, result.branch, warnings) : null;
  return { ...result, url, warnings };
}

async function promoteLocally(
  root: Root,
  named: List | undefined,
  options: PromoteOptions,
  upstream?: Upstream,
  local: Target = { tree: folderTree(root.dir) },
): Promise<PromoteResult> {
  const box = new Inbox(root);
  const base = upstream?.base ?? findReviewedBase(root, options.base);
  const isLocal = options.here || local.other !== undefined;
  settleLanded(root, box, base);
  reopenKept(root, box, named, () => (base && !isLocal ? commitTree(root, base.commit) : local.tree));
  const selection = selectCandidates(root, box, named, options);
  const needsBranch = !isLocal && [...selection.accepted, ...selection.rejected].some(isForTeam);
  let target = local;
  if (upstream) target = targetForPullRequest(root, box, upstream);
  else if (needsBranch) target = targetOnBase(root, findPromotionBase(root, options.base));

  const planned = planPromotion(root, box, selection, target, options.reason);
  let commit: string | undefined;
  if (!options.dryRun) {
    const move = commitRound(root, target, planned, options.signoff ?? root.settings["promote.signoff"]);
    if (target.other) await applyPlan(target.other, planned.team);
    const plan = [...(target.parent || target.other ? [] : planned.team), ...planned.personal, ...box.plan()];
    await applyPlan(root, plan, move?.commit === move?.from ? undefined : move);
    commit = move?.commit;
  }
  return {
    base: target.base?.name ?? null,
    branch: planned.commit?.branch ?? target.branch ?? null,
    commit: commit ?? null,
    url: null,
    accepted: planned.accepted.map(({ id }) => id),
    rejected: planned.rejected.map(({ id }) => id),
    refused: planned.refused,
    files: planned.team.map(({ path }) => path),
    privateFiles: planned.personal.map(({ path }) => path),
    diff: diffPlan(target.other ?? root, planned.team),
    warnings: [...box.warnings, ...planned.warnings],
  };
}

function targetForPullRequest(root: Root, box: Inbox, { base, pushRemote }: Upstream): Target {
  const [branch, ...older] = openBranches(root.project, box);
  if (branch === undefined) return targetOnBase(root, base);
  if (older.length > 0)
    box.warnings.push(`Only your newest memory branch is published; still open: ${older.join(", ")}.`);
  const parent = tipWithReview(root.project, pushRemote.name, branch);
  const tree = commitTree(root, parent);
  rejectDeleted(box, tree, branch);
  return { tree, base, parent, branch };
}

/** Commits the round, if there is one, and says where its branch is to go. */
function commitRound(
  root: Root,
  { parent, branch: open }: Target,
  { team, commit: round }: PlannedPromotion,
  signsOff: boolean,
): BranchMove | undefined {
  const branch = round?.branch ?? open;
  if (branch === undefined || parent === undefined) return undefined;
  const current = resolveCommit(root.project, `refs/heads/${branch}`);
  // A new branch's name is a hash of its base and its round, so one that exists is this very promotion.
  if (current && (!open || (!round && current === parent))) return { branch, commit: current, from: current };
  if (current) assertNotCheckedOut(root, branch);
  const files = team.map(({ path, after }) => ({ path: projectPath(root, path), content: after }));
  const commit = round
    ? commitFiles(root.project, parent, files, round.message + (signsOff ? signOff(root.project) : ""))
    : parent;
  return { branch, commit, from: current };
}
