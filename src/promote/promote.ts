import { MemrepoError } from "../errors.js";
import { type Base, resolveCommit } from "../git/base.js";
import { commitFiles, moveBranch } from "../git/commit.js";
import { Admission } from "../inbox/admission.js";
import type { Candidate } from "../inbox/candidate.js";
import { Inbox } from "../inbox/files.js";
import { redact } from "../safety/redact.js";
import { applyPlan } from "../store/apply.js";
import { withLockUnless } from "../store/lock.js";
import type { Plan } from "../store/plan.js";
import { diffPlan } from "../store/plan-diff.js";
import { projectPath, type Root } from "../store/root.js";
import { folderTree } from "../store/tree.js";
import { oneLine } from "../text/lines.js";
import type { List } from "../text/list.js";
import { type Admitted, type RoundRecord, recordRound } from "./round.js";
import { selectCandidates } from "./select.js";
import { chooseTarget, TRY_HERE } from "./target.js";

export interface PromoteOptions {
  /** Candidates to reject. No teammate's distiller proposes them again. */
  reject?: List;
  /** Why they are rejected. It is committed; their text is not. */
  reason?: string;
  /** The branch to start from. Default: the reviewed branch. */
  base?: string;
  /** Write into the working tree instead of a branch. */
  here?: boolean;
  dryRun?: boolean;
}

export interface PromoteResult {
  base: string | null;
  branch: string | null;
  commit: string | null;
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

export async function promote(root: Root, named: List | undefined, options: PromoteOptions): Promise<PromoteResult> {
  return withLockUnless(options.dryRun, root, async () => {
    const box = new Inbox(root);
    const { accepted, rejected } = selectCandidates(root, box, named, options.reject);
    const needsBranch = [...accepted, ...rejected].some(isForTeam);
    const { tree, base } = chooseTarget(root, { base: options.base, here: options.here || !needsBranch });

    const admission = new Admission(root, tree);
    const judged = accepted.map((candidate): Admitted => ({ candidate, outcome: admission.admit(candidate) }));
    const admitted = judged.filter(({ outcome }) => outcome.decision !== "discard");
    if (base) assertTargetsOnBase(root, base, admitted);

    const record = stageRound(admission, admitted, rejected, options.reason, base?.commit ?? "");
    const plan = admission.team.plan();
    const branch = base && record ? `memory/${record.name}` : undefined;
    for (const candidate of rejected) box.update(candidate, { state: "rejected" });
    for (const { candidate, outcome } of admitted) {
      const carrier = isForTeam(candidate) ? { branch, roundId: record?.id } : {};
      const state = carrier.branch ? "proposed" : "landed";
      box.update(candidate, { state, ...carrier, memoryId: outcome.memory?.id });
    }

    let commit: string | undefined;
    if (!options.dryRun) {
      // The branch comes first: if the inbox cannot be updated after it, the candidates are still there.
      if (base && record && branch) commit = commitRound(root, base, branch, plan, record);
      await applyPlan(root, [...(base ? [] : plan), ...admission.personalPlan(), ...box.plan()]);
    }
    return {
      base: base?.name ?? null,
      branch: branch ?? null,
      commit: commit ?? null,
      url: null,
      accepted: admitted.map(({ candidate }) => candidate.id),
      rejected: rejected.map(({ id }) => id),
      refused: judged
        .filter((entry) => !admitted.includes(entry))
        .map(({ candidate, outcome }) => ({ candidate_id: candidate.id, reasons: outcome.reasons })),
      files: plan.map(({ path }) => path),
      privateFiles: admission.personalPlan().map(({ path }) => path),
      diff: diffPlan(root, plan),
      warnings: [...box.warnings, ...admission.team.warnings()],
    };
  });
}

function isForTeam({ draft }: Candidate): boolean {
  return draft.layer !== "personal";
}

/** Adds the round's summary to the team's changes. Undefined when the team has no part in this round. */
function stageRound(
  { team }: Admission,
  admitted: Admitted[],
  rejected: Candidate[],
  reason: string | undefined,
  salt: string,
): RoundRecord | undefined {
  const round = {
    accepted: admitted.filter(({ candidate }) => isForTeam(candidate)),
    rejected: rejected.filter(isForTeam),
    reason: redact(oneLine(reason ?? "")).text || "No reason given",
    files: team.plan().map(({ path }) => path),
  };
  if (round.accepted.length + round.rejected.length === 0) return undefined;
  const record = recordRound(round, salt);
  team.stageRecord(record.path, record.bytes);
  return record;
}

/** A candidate that changes a memory found only on this branch would otherwise land beside it, unrelated. */
function assertTargetsOnBase(root: Root, base: Base, admitted: readonly Admitted[]): void {
  const here = new Admission(root, folderTree(root.dir));
  for (const { candidate, outcome } of admitted) {
    const { decision, target } = here.admit(candidate);
    if (target && !outcome.target && (decision === "upgrade" || decision === "merge")) {
      throw new MemrepoError(
        "base-lacks-target",
        `${candidate.id} changes ${target.id}, which ${base.name} does not have as it is here. Merge that first, ${TRY_HERE}.`,
      );
    }
  }
}

function commitRound(root: Root, base: Base, branch: string, plan: Plan, { commitMessage }: RoundRecord): string {
  // The name is a hash of the base and the round, so a branch of that name is this very promotion, interrupted.
  const earlier = resolveCommit(root.project, `refs/heads/${branch}`);
  if (earlier) return earlier;
  const files = plan.map(({ path, after }) => ({ path: projectPath(root, path), content: after }));
  const commit = commitFiles(root.project, base.commit, files, commitMessage);
  moveBranch(root.project, branch, commit);
  return commit;
}
