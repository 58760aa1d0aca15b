import { LIMITS } from "../../text/limits.js";
import { runInTime } from "../../text/run-in-time.js";

/**
 * Maps items with code that a repository steers, such as its regular expressions, and throws when one item alone
 * takes too long. A timer costs a thread, so one covers as many items as fit; `work` must be safe to repeat.
 */
export function mapInTime<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Result,
  tooSlow: (item: Item) => Error,
): Result[] {
  const results: Result[] = [];
  const goOn = (): void => {
    while (results.length < items.length) results.push(work(items[results.length] as Item));
  };
  while (results.length < items.length) {
    const first = results.length;
    runInTime(goOn, LIMITS.policyMs);
    if (results.length === first) throw tooSlow(items[first] as Item);
  }
  return results;
}
