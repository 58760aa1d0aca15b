import { headerList } from "../../../store/instructions/header.js";
import { textOf } from "../../../store/memory.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import { reachWithin, ruleFormat } from "./rules.js";

/** `alwaysApply` wins over `globs`. With neither, the rule is loaded on request. */
export const cursorRule = ruleFormat(
  "cursor-rule",
  (source) => placeOf(source).endsWith(".mdc") || PLACES.cursorRule.test(placeOf(source)),
  (fields, source) => {
    const folder = folderOf(placeOf(source), PLACES.cursorRule);
    if (/^(?:true|yes)$/i.test(textOf(fields.alwaysApply))) return reachWithin(folder);
    const globs = headerList(fields.globs);
    return globs.length > 0 || folder ? reachWithin(folder, globs) : [];
  },
);
