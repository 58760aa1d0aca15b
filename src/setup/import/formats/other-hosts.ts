import { headerList } from "../../../store/instructions/header.js";
import type { YamlMap } from "../../../store/yaml/simple.js";
import type { Format } from "../piece.js";
import { folderOf, PLACES, placeOf } from "./places.js";
import type { Reach } from "./rules.js";
import { reachWithin, ruleFormat } from "./rules.js";

/** `reach` gets the header, and a function that gives the reach of some globs, or of none, in the file's folder. */
function folderFormat(
  name: string,
  place: RegExp,
  reach: (fields: YamlMap, within: (globs?: string[]) => Reach, path: string) => Reach,
): Format {
  return ruleFormat(
    name,
    (source) => place.test(placeOf(source)),
    (fields, source) => reach(fields, (globs) => reachWithin(folderOf(placeOf(source), place), globs), placeOf(source)),
  );
}

/** An empty reach means that the host loads the file on request. */
export const OTHER_HOSTS_RULES: Format[] = [
  folderFormat("kiro-steering", PLACES.kiroRule, ({ inclusion = "always", fileMatchPattern }, within) => {
    if (inclusion === "fileMatch" && fileMatchPattern) return within(headerList(fileMatchPattern));
    return inclusion === "always" ? within() : [];
  }),
  folderFormat("windsurf-rule", PLACES.windsurfRule, ({ trigger, globs }, within) => {
    if (trigger === "always_on" || (!trigger && !globs)) return within();
    return (trigger ?? "glob") === "glob" && globs ? within(headerList(globs)) : [];
  }),
  // A folder such as rules-debug holds only in that mode.
  folderFormat("roo-rule", PLACES.rooRule, (_, within, path) => (path.includes(".roo/rules/") ? within() : [])),
  folderFormat("junie-rule", PLACES.junieRule, ({ globs }, within) => within(headerList(globs))),
  folderFormat("serena-memory", PLACES.serenaMemory, () => []),
];
