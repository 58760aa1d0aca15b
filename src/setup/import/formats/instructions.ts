import { folderOf, PLACES, placeOf } from "./places.js";
import { reachWithin, ruleFormat } from "./rules.js";

/** AGENTS.md and its kin, and what they import. A nested one holds for its folder. */
export const instructions = ruleFormat(
  "instructions",
  (source) => PLACES.instructions.test(placeOf(source)) || Boolean(source.loadedBy?.length),
  (_, source) => {
    const folder = folderOf(placeOf(source), PLACES.instructions);
    return folder === undefined ? [] : reachWithin(folder);
  },
);
