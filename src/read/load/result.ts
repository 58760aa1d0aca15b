import { count } from "../../text/lines.js";
import type { Fitted } from "./fit.js";
import type { Trigger } from "./triggers.js";

export interface LoadResult {
  text: string;
  /** An estimate. */
  tokens: number;
  /** `brief` marks an item of which only the summary fitted; `origin` one from a read-only root; `stale` one whose cited code is gone or changed. */
  items: Array<{
    id: string;
    path: string;
    origin?: string;
    ring: number;
    reviewed: boolean;
    brief: boolean;
    trigger?: Trigger;
    stale: boolean;
  }>;
  /** Only with the option `explain`: every memory, with the reason why it was or was not given. */
  explanation?: Array<{ id: string; given: boolean; reason: string }>;
  omitted: Array<{ id: string; reason: string }>;
  warnings: string[];
}

export function toLoadResult(
  { text, tokens, included, dropped }: Fitted,
  omitted: LoadResult["omitted"],
  warnings: string[],
): LoadResult {
  const overBudget = `${count(dropped.length, "item")} did not fit the budget; --json names them all.`;
  return {
    text,
    tokens,
    items: included.map(({ id, path, origin, ring, reviewed, isBrief, trigger, stale = false }) => ({
      id,
      path,
      ...(origin && { origin }),
      ring,
      reviewed,
      brief: isBrief,
      ...(trigger && { trigger }),
      stale,
    })),
    omitted: [...dropped.map(({ id }) => ({ id, reason: "over the budget" })), ...omitted],
    warnings: dropped.length > 0 ? [...warnings, overBudget] : warnings,
  };
}
