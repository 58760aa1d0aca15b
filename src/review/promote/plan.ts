import { join } from "node:path";
import { roundPath } from "../../store/layout.js";
import { type Candidate, destinationOf, isForTeam } from "../../store/private/candidate.js";
import { findOpen, type Inbox } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import type { Plan } from "../../store/write/plan.js";
import { MemrepoError } from "../../text/errors.js";
import { groupBy, type List } from "../../text/list.js";
import { withProgress } from "../../text/progress.js";
import { findDoubt } from "../gates/checks.js";
import { Admission, type GateOutcome } from "../gates/intake.js";
import { toRejectionReason, unrecordedRejections } from "../inbox/edit.js";
import { divideRound, nameRound, renderRound, writeCommitMessage } from "./round.js";
import { type Target, TRY_HERE } from "./target.js";

const LOOK_FIRST = 'Run "memrepo inbox", then "memrepo promote --pr" again.';

export interface PlannedPromotion {
  accepted: Candidate[];
  rejected: Candidate[];
  refused: Array<{ candidate_id: string; reasons: string[] }>;
  /** The changes to tracked files, against the target. */
  team: Plan;
  personal: Plan;
  /** Absent when the team has no part in this round, or it goes into the working tree. */
  commit?: { branch: string; message: string };
  warnings: string[];
}

/** Runs the gates on the target, and notes each candidate's fate in the inbox's plan. Nothing is written. */
export function planPromotion(
  root: Root,
  box: Inbox,
  selection: Selection,
  target: Target,
  typedReason?: string,
): PlannedPromotion {
  const admission = new Admission(root, target.tree, target.parent, target.other);
  // A yes to a weak signal makes it a memory, since there is no summary to note it in.
  for (const candidate of target.isBare ? selection.accepted : []) candidate.isWeak = false;
  const accepted = withProgress(root, "Judging candidates", selection.accepted);
  const judge = (candidate: Candidate): GateOutcome => {
    const doubt = selection.notSecret.includes(candidate) ? undefined : findDoubt(candidate);
    return doubt ? { decision: "discard", reasons: [doubt] } : admission.admit(asSent(candidate, target));
  };
  const judged = new Map(Array.from(accepted, (candidate) => [candidate, judge(candidate)]));
  const refused = [...judged].filter(([, { decision }]) => decision === "discard");
  if (target.base) assertTargetsOnBase(root, target.base.name, judged);
  for (const [candidate] of refused) judged.delete(candidate);

  const reason = toRejectionReason(root, typedReason);
  const isInRound = (candidate: Candidate): boolean => isForTeam(candidate) && !target.isBare;
  const decided = [...judged.keys(), ...selection.rejected].filter(isInRound);
  // What was rejected in the inbox joins a round, but makes none of its own.
  const rejectedEarlier = decided.length > 0 ? unrecordedRejections(box) : [];
  const ofTeam = [...decided, ...rejectedEarlier];
  const round = nameRound(ofTeam, JSON.stringify([target.parent, reason, judged.size]));
  const branch = target.parent && ofTeam.length > 0 ? (target.branch ?? `memory/${round}`) : undefined;
  const partOf = divideRound(round, ofTeam, reason);
  const carrier = (candidate: Candidate): { round?: string; branch?: string } =>
    isInRound(candidate) ? { round: partOf.get(candidate), branch } : {};

  const rejected = [...selection.rejected, ...rejectedEarlier];
  for (const candidate of rejected) {
    const reasons = (candidate.state === "rejected" && candidate.promotion?.reasons) || [reason];
    box.update(candidate, { state: "rejected", promotion: { ...carrier(candidate), reasons } });
  }
  for (const [candidate, { decision, memory, reasons }] of judged) {
    const destination = memory?.layer ?? destinationOf(candidate);
    const isKept = memory && isForTeam(candidate) && !target.parent && !target.other;
    const keptAt = isKept ? join(root.dir, memory.path) : undefined;
    const promotion = { ...carrier(candidate), keptAt, decision, destination, reasons, memoryId: memory?.id };
    box.update(candidate, { state: promotion.branch ? "proposed" : "landed", promotion });
  }
  const files = admission.team.plan().map(({ path }) => path);
  for (const [part, members] of groupBy(ofTeam, (candidate) => partOf.get(candidate) ?? round))
    admission.team.stageRecord(roundPath(part), renderRound(part, members, part === round ? files : []));
  return {
    accepted: [...judged.keys()],
    rejected,
    refused: [
      ...refused.map(([{ id }, { reasons }]) => ({ candidate_id: id, reasons })),
      ...(selection.accepted.length > 0 ? [] : selection.unseen).map(({ id }) => ({
        candidate_id: id,
        reasons: ["You have not seen it.", LOOK_FIRST],
      })),
    ],
    team: admission.team.plan(),
    personal: admission.personal.plan(),
    commit: branch === undefined ? undefined : { branch, message: writeCommitMessage(root, round, ofTeam) },
    warnings: [...admission.team.warnings(), ...(target.other ? [...judged.keys()].flatMap(describeSent) : [])],
  };
}

/** A citation names this project's code, which another root cannot check. */
function asSent(candidate: Candidate, { other }: Target): Candidate {
  return other && isForTeam(candidate) ? { ...candidate, draft: { ...candidate.draft, cites: undefined } } : candidate;
}

/** Paths stay, since without them a lesson and its guard would hold for every file. */
function describeSent({ id, draft: { layer, paths, cites } }: Candidate): string[] {
  if (layer === "personal") return [`${id} is personal, so it stays in this project's personal memory.`];
  return [
    ...(cites?.length ? [`${id} goes without its citations, which name this project's code.`] : []),
    ...(paths.length > 0
      ? [`${id} keeps its paths, which every project matches with its own files: ${paths.join(", ")}`]
      : []),
  ];
}

/** A candidate that changes a memory found only on this branch would otherwise land beside it, unrelated. */
function assertTargetsOnBase(root: Root, base: string, judged: ReadonlyMap<Candidate, GateOutcome>): void {
  const here = new Admission(root, folderTree(root.dir));
  for (const [candidate, outcome] of judged) {
    if (outcome.decision === "discard" && (!candidate.supersedes?.length || findDoubt(candidate))) continue;
    const { decision, target } = here.admit(candidate);
    if (target && !outcome.target && (decision === "upgrade" || decision === "merge")) {
      throw new MemrepoError(
        "base-lacks-target",
        `${candidate.id} changes ${target.id}, which ${base} does not have as it is here. Merge that first, ${TRY_HERE}.`,
      );
    }
  }
}

export interface Selection {
  /** Those for which a person has given their word. */
  notSecret: Candidate[];
  accepted: Candidate[];
  rejected: Candidate[];
  /** Those that `--pr` holds back. */
  unseen: Candidate[];
}

/** The named candidates, or all pending ones, less the rejected. */
export function selectCandidates(
  root: Root,
  box: Inbox,
  named: List | undefined,
  { reject, notSecret, pr }: { reject?: List; notSecret?: List; pr?: boolean },
): Selection {
  const rejected = findOpen(root, box, reject);
  const chosen = (named === undefined ? box.pending() : findOpen(root, box, named)).filter(
    (candidate) => !rejected.includes(candidate),
  );
  // A hook may have added a candidate since the user last looked, and a pull request cannot be taken back.
  const unseen = chosen.filter(({ wasShown }) => pr && !wasShown);
  const accepted = chosen.filter((candidate) => !unseen.includes(candidate));
  if (unseen.length > 0 && accepted.length > 0)
    box.warnings.push(
      `Not published, since you have not seen them: ${unseen.map(({ id }) => id).join(", ")}. ${LOOK_FIRST}`,
    );
  return { accepted, rejected, unseen, notSecret: findOpen(root, box, notSecret) };
}
