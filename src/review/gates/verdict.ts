import type { Decision, Intent } from "../../store/draft.js";
import type { Memory } from "../../store/memory.js";

export interface Verdict {
  decision: Decision;
  /** The existing memory that the decision concerns. */
  target?: Memory;
  /** The line of an instruction file that says the same or the like, as in `AGENTS.md:12`. */
  place?: string;
  reasons: string[];
  /** For `merge`: the draft's summary says all that the target's does, and more. */
  isBetterWorded?: boolean;
  /** For `merge`: another statement about the same entity, for its body. */
  addition?: string | undefined;
}

export function keptBeside(target: Memory): Verdict {
  return { decision: "split", target, reasons: [`Kept beside ${target.id}, as asked.`] };
}

/** A proposal replaces nothing until a person has reviewed it; a command would take effect at once. */
export function clashing(target: Memory, clash: string, { origin }: Intent): Verdict {
  if (origin === "distiller") return { decision: "upgrade", target, reasons: [clash] };
  const waysOn = `Replace that one with --supersedes ${target.id}, or keep both with --keep-both.`;
  return { decision: "conflict", target, reasons: [clash, waysOn] };
}

export function addingDetail(target: Memory, how: Pick<Verdict, "isBetterWorded" | "addition">): Verdict {
  if (target.origin)
    return { decision: "split", target, reasons: [`It adds detail to ${target.id}, which is read-only.`] };
  return { decision: "merge", target, ...how, reasons: [`It adds detail to ${target.id}.`] };
}
