import { type LoadOptions, type LoadResult, loadUnder } from "../../read/load/load.js";
import { readTrust } from "../../store/review.js";
import type { Root } from "../../store/root.js";

/** The rings as this user's session gets them: what was said earlier comes with the user's verdicts on it. */
export async function load(root: Root, options: LoadOptions): Promise<LoadResult> {
  return loadUnder(await readTrust(root), root, options, async (items) => {
    if (items.every(({ ring }) => ring < 2)) return items;
    const [{ Inbox }, { applyVerdicts }] = await Promise.all([
      import("../../store/inbox/inbox.js"),
      import("../../read/load/verdicts.js"),
    ]);
    return applyVerdicts(items, new Inbox(root));
  });
}
