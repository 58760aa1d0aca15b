import { isDeepStrictEqual } from "node:util";
import type { Draft } from "../../store/draft.js";
import type { Memory } from "../../store/memory.js";
import type { Fields } from "../../store/yaml/write.js";
import type { Verdict } from "./verdict.js";

/** The fields that change when a draft's commands and guard join a memory that says the same. */
export function newTriggers(target: Memory, { commands = [], guard }: Draft): Fields {
  const all = [...new Set([...target.commands, ...commands])];
  return {
    ...(all.length > target.commands.length && { commands: all }),
    ...(guard && !isDeepStrictEqual(guard, target.guard) && { guard }),
  };
}

/** A known statement with a new trigger is a change to review, not a repetition. */
export function withNewTriggers(verdict: Verdict, draft: Draft): Verdict {
  const { decision, target } = verdict;
  const added = decision === "revalidate" && target && !target.origin ? Object.keys(newTriggers(target, draft)) : [];
  if (added.length === 0) return verdict;
  return { ...verdict, decision: "merge", reasons: [`It sets ${added.join(" and ")} of ${target?.id}.`] };
}
