import type { CheckedRoot } from "./rule.js";

/** Lets several rules share one piece of work, which is done only if one of them is on. */
export function oncePerRoot<Result>(work: (checked: CheckedRoot) => Result): (checked: CheckedRoot) => Result {
  const results = new WeakMap<CheckedRoot, Result>();
  return (checked: CheckedRoot): Result => {
    if (!results.has(checked)) results.set(checked, work(checked));
    return results.get(checked) as Result;
  };
}
