import { forbiddenPatterns, redact } from "../../safety/redact.js";
import { type Candidate, isForTeam } from "../../store/inbox/candidate.js";
import { findOpen } from "../../store/inbox/find.js";
import type { Inbox } from "../../store/inbox/inbox.js";
import type { Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { oneLine } from "../../text/lines.js";
import type { List } from "../../text/list.js";
import { changeInbox, type InboxChangeResult } from "./inbox.js";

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
