import { activeMemories } from "../../store/memory/memory.js";
import type { Root } from "../../store/root.js";
import { localDay } from "../../text/dates.js";
import { oneLine } from "../../text/lines.js";
import { changeMemory, fieldChange, type Subject, type UpkeepResult } from "./change.js";

export interface RetireOptions {
  /** Kept in the header as `retired_reason`, where `log` finds it. */
  reason?: string;
  dryRun?: boolean;
}

export async function retire(root: Root, id: string, { reason = "", dryRun }: RetireOptions): Promise<UpkeepResult> {
  return changeMemory(root, id, dryRun, (subject) => ({
    plan: [
      fieldChange(subject, {
        status: "deprecated",
        retired: subject.memory.status === "deprecated" ? undefined : localDay(),
        retired_reason: oneLine(reason).toWellFormed() || undefined,
      }),
    ],
    details: {},
    warnings: revivalWarnings(subject),
  }));
}

/** A memory that only this successor kept from loading comes back without it. */
export function revivalWarnings({ memory, all }: Subject): string[] {
  const before = new Set(activeMemories(all));
  return activeMemories(all.filter((other) => other !== memory))
    .filter((other) => !before.has(other))
    .map(
      ({ id }) =>
        `${id}, which it replaced, still says "active" and will load again. Retire that too if it should not.`,
    );
}
