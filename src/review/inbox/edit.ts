import { isDeepStrictEqual } from "node:util";
import { forbiddenPatterns, redact } from "../../safety/redact.js";
import { type Candidate, isForTeam } from "../../store/private/candidate.js";
import { findOpen, type Inbox } from "../../store/private/inbox.js";
import type { Root } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import { asList, ifAny, type List } from "../../text/list.js";
import { type EditOptions, type Rewording, reword } from "../edits/reword.js";
import { findObjection } from "../gates/checks.js";
import { Admission, PROPOSED } from "../gates/intake.js";
import { changeInbox, type InboxChangeResult } from "./inbox.js";

export function editCandidate(root: Root, named: List, options: EditOptions): Promise<InboxChangeResult> {
  return changeInbox(root, options.dryRun, (box) => {
    const candidate = asEditable(findOpen(root, box, named));
    const rewordWith = (given: EditOptions): Rewording => reword(root, candidate.draft, candidate.why, given);
    const rewording = rewordWith(options);
    const edited = applyEdit(candidate, rewording, options);
    if (isDeepStrictEqual(edited, applyEdit(candidate, rewordWith({}), {}))) return {};
    const reasons = findRefusal(root, edited) ?? ifAny(rewording.reasons);
    if (reasons) return { refused: [{ candidate_id: candidate.id, reasons }] };
    box.update(candidate, edited);
    return { edited: [candidate.id] };
  });
}

function asEditable([candidate, second]: readonly Candidate[]): Candidate {
  if (!candidate || second) throw new MemrepoError("usage", "Name one candidate to edit, as in: memrepo inbox edit C3");
  if (!candidate.revision) return candidate;
  throw new MemrepoError(
    "not-editable",
    `${candidate.id} is derived from other memories by consolidate. Promote it and edit its file, or reject it.`,
  );
}

function applyEdit(candidate: Candidate, { draft, why }: Rewording, options: EditOptions): Candidate {
  return {
    ...candidate,
    draft,
    why,
    supersedes: asList(options.supersedes ?? candidate.supersedes),
    // New words, or a memory to replace, overrule the agent's view that it is a repeat.
    repeats: options.summary === undefined && options.supersedes === undefined ? candidate.repeats : undefined,
    // A weak signal that is given a layer, or a memory to replace, is wanted as a memory.
    isWeak: candidate.isWeak && options.layer === undefined && options.supersedes === undefined,
    isPlaced: candidate.isPlaced || options.layer !== undefined || options.path !== undefined,
    firstSummary: candidate.firstSummary ?? candidate.draft.summary,
    wasEdited: true,
    state: "pending",
    promotion: undefined,
  };
}

function findRefusal(root: Root, edited: Candidate): string[] | undefined {
  const forbidden = forbiddenPatterns(root.settings["redaction.patterns"]);
  const objection = findObjection(edited.draft, { ...PROPOSED, forbidden });
  if (objection) return [objection];
  const { decision, reasons } = new Admission(root, folderTree(root.dir)).admitOrThrow(edited);
  return decision === "discard" || decision === "conflict" ? reasons : undefined;
}

export interface InboxRejectOptions {
  /** Why they are rejected. The next promotion commits it; their text is never committed. */
  reason?: string;
  dryRun?: boolean;
}

export function rejectCandidates(root: Root, named: List, options: InboxRejectOptions): Promise<InboxChangeResult> {
  return changeInbox(root, options.dryRun, (box) => {
    const candidates = findOpen(root, box, named);
    if (candidates.length === 0)
      throw new MemrepoError("usage", "Name the candidates to reject, as in: memrepo inbox reject C3,C4");
    const reasons = [toRejectionReason(root, options.reason)];
    for (const candidate of candidates) box.update(candidate, { state: "rejected", promotion: { reasons } });
    return { rejected: candidates.map(({ id }) => id) };
  });
}

/** A reason as it may be committed. */
export function toRejectionReason({ settings }: Root, typed = ""): string {
  const forbidden = forbiddenPatterns(settings["redaction.patterns"]);
  return oneLine(redact(typed, { forbidden }).text) || "No reason given";
}

/** The team's candidates that were rejected in the inbox, and that no round records yet. */
export function unrecordedRejections({ candidates }: Inbox): Candidate[] {
  return candidates.filter(({ state, promotion }) => state === "rejected" && !promotion?.round).filter(isForTeam);
}
