import { explainSystemError, MemrepoError } from "../text/errors.js";
import { finishInterruptedWrite } from "./lock.js";
import { type Root, readRoot } from "./root.js";

/** Finishes an interrupted write, then runs a step. If that cannot be done, reading goes on with a warning. */
export async function afterInterruptedWrite<Result>(
  root: Root,
  step: (root: Root) => Promise<Result>,
): Promise<Result> {
  try {
    await finishInterruptedWrite(root);
  } catch (error) {
    const failure = explainSystemError(error);
    if (!(failure instanceof MemrepoError)) throw error;
    // A step that writes meets the same failure when it takes the lock.
    const result = await step(root);
    const warning = `An interrupted write is not finished, so only a part of it may show. ${failure.message}`;
    (result as { warnings?: string[] }).warnings?.push(warning);
    return result;
  }
  // The write may have changed the settings.
  return step({ ...root, ...(await readRoot(root.dir)) });
}
