import { CONFIG_FILE } from "../../store/layout.js";
import { locateValue } from "../../store/yaml/read.js";
import type { Severity } from "./result.js";
import type { CheckedRoot, RootProblem } from "./rule.js";

/** The problems of one severity that reading the root's config.yaml turned up. */
export function configProblems({ root, files }: CheckedRoot, severity: Severity): RootProblem[] {
  const text = files.get(CONFIG_FILE)?.text ?? "";
  return root.settingProblems
    .filter((problem) => problem.source === "project" && problem.severity === severity)
    .map(({ name = "", line, message }) => ({
      path: CONFIG_FILE,
      message,
      at: line === undefined ? (locateValue(text, [name]) ?? locateValue(text, name.split("."))) : { line, column: 1 },
    }));
}
