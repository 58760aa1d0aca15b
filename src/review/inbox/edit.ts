import { isDeepStrictEqual } from "node:util";
import { forbiddenPatterns, redact } from "../../safety/redact.js";
import { AGENTS, DURABLE_LAYERS } from "../../store/layout.js";
import type { Draft } from "../../store/memory/draft.js";
import { type Candidate, isForTeam } from "../../store/private/candidate.js";
import { findOpen, type Inbox } from "../../store/private/inbox.js";
import { type Root, toProjectPath } from "../../store/root.js";
import { folderTree } from "../../store/tree.js";
import { toLf } from "../../text/encoding.js";
import { MemrepoError, oneOf } from "../../text/errors.js";
import { toHeadline, toTitle } from "../../text/headline.js";
import { oneLine } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { type TriggerOptions, toTriggers } from "../add/details.js";
import { findObjection } from "../gates/checks.js";
import { Admission, PROPOSED } from "../gates/intake.js";
import { changeInbox, type InboxChangeResult } from "./inbox.js";

/** What is left out stays as it is. An empty body or list clears it. */
export interface InboxEditOptions extends TriggerOptions {
  summary?: string;
  title?: string;
  body?: string;
  layer?: "core" | "platform" | "learnings" | "personal";
  /** An agent, or `all`. */
  appliesTo?: string;
  /** Globs, relative to the project. */
  path?: List;
  /** The ids of the memories that it replaces. */
  supersedes?: List;
  dryRun?: boolean;
}

export function editCandidate(root: Root, named: List, options: InboxEditOptions): Promise<InboxChangeResult> {
  return changeInbox(root, options.dryRun, (box) => {
    const candidate = asEditable(findOpen(root, box, named));
    const edited = applyEdit(root, candidate, options);
    if (isDeepStrictEqual(edited, applyEdit(root, candidate, {}))) return {};
    const reasons = findRefusal(root, edited);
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

function applyEdit(root: Root, candidate: Candidate, options: InboxEditOptions): Candidate {
  return {
    ...candidate,
    draft: editDraft(root, candidate.draft, options),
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

function editDraft(root: Root, draft: Draft, options: InboxEditOptions): Draft {
  if (options.summary?.trim() === "")
    throw new MemrepoError("empty-text", "The summary is empty. To drop the candidate, use memrepo inbox reject.");
  const { summary, body: overflow } =
    options.summary === undefined ? { summary: draft.summary, body: "" } : toHeadline(options.summary.toWellFormed());
  const ownTitle = draft.title === toTitle(draft.summary) ? "" : draft.title;
  const layer = oneOf("layer", options.layer ?? draft.layer, [...DURABLE_LAYERS, "personal"]);
  return {
    ...draft,
    summary,
    title: oneLine(options.title ?? ownTitle) || toTitle(summary),
    body: [overflow, toLf(options.body ?? draft.body)].filter(Boolean).join("\n\n"),
    layer,
    appliesTo: oneOf("agent", options.appliesTo ?? draft.appliesTo, ["all", ...AGENTS]),
    paths: options.path === undefined ? draft.paths : asList(options.path).map((path) => toProjectPath(root, path)),
    ...toTriggers(root, options, draft),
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
