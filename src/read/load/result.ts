import { count } from "../../text/lines.js";
import type { Fitted } from "./fit.js";

export interface LoadResult {
  text: string;
  /** An estimate. */
  tokens: number;
  /** `brief` marks an item of which only the summary fitted; `origin` one from a read-only root. */
  items: Array<{ id: string; path: string; origin?: string; ring: number; reviewed: boolean; brief: boolean }>;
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
    items: included.map(({ id, path, origin, ring, reviewed, isBrief }) => ({
      id,
      path,
      ...(origin && { origin }),
      ring,
      reviewed,
      brief: isBrief,
    })),
    omitted: [...dropped.map(({ id }) => ({ id, reason: "over the budget" })), ...omitted],
    warnings: dropped.length > 0 ? [...warnings, overBudget] : warnings,
  };
}
