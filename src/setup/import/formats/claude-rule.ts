import { headerList } from "../../../store/instructions/header.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import { reachWithin, ruleFormat } from "./rules.js";

export const claudeRule = ruleFormat(
  "claude-rule",
  (source) => PLACES.claudeRule.test(placeOf(source)),
  ({ paths, globs }, source) => reachWithin(folderOf(placeOf(source), PLACES.claudeRule), headerList(paths ?? globs)),
);
