import { type Context, createContext, Script } from "node:vm";

const CALL_WORK = new Script("work()");
let context: Context | undefined;

/** Runs code whose time or depth its input decides. Undefined when it passes the limit or overflows the stack. */
export function runInTime<Result>(work: () => Result, limitMs: number): Result | undefined {
  context ??= createContext();
  context.work = work;
  try {
    return CALL_WORK.runInContext(context, { timeout: limitMs });
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT" || name === "RangeError") return undefined;
    throw error;
  }
}
