import { headerList } from "../../../store/instructions/header.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import { reachWithin, ruleFormat } from "./rules.js";

/** Without `applyTo`, Copilot loads the file only on request. */
export const copilotRule = ruleFormat(
  "copilot-instructions",
  (source) => placeOf(source).endsWith(".instructions.md"),
  ({ applyTo }, source) => {
    const globs = headerList(applyTo);
    return globs.length > 0 ? reachWithin(folderOf(placeOf(source), PLACES.copilotRule), globs) : [];
  },
);
