import { headerList } from "../../../store/instructions/header.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import { reachWithin, ruleFormat } from "./rules.js";

/** Workflows lie among the rules, but run only when they are called. */
export const clineRule = ruleFormat(
  "cline-rule",
  (source) => PLACES.clineRule.test(placeOf(source)),
  ({ paths, globs }, source) =>
    placeOf(source).includes(".clinerules/workflows/")
      ? []
      : reachWithin(folderOf(placeOf(source), PLACES.clineRule), headerList(paths ?? globs)),
);
