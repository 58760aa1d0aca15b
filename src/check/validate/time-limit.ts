import { createContext, Script } from "node:vm";
import { LIMITS } from "../../text/limits.js";

const CALL_WORK = new Script("work()");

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
  const context = createContext({
    work(): void {
      while (results.length < items.length) results.push(work(items[results.length] as Item));
    },
  });
  while (results.length < items.length) {
    const first = results.length;
    try {
      CALL_WORK.runInContext(context, { timeout: LIMITS.policyMs });
    } catch (error) {
      const { code, name } = error as NodeJS.ErrnoException;
      // A schema that refers to itself in a circle ends with the stack, not the clock.
      if (code !== "ERR_SCRIPT_EXECUTION_TIMEOUT" && name !== "RangeError") throw error;
      if (results.length === first) throw tooSlow(items[first] as Item);
    }
  }
  return results;
}
