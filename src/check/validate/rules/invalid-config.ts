import { configProblems } from "../config-problems.js";
import type { RootProblem, RootRule } from "../rule.js";

export const invalidConfig: RootRule = {
  id: "invalid-config",
  description:
    "`config.yaml` is valid YAML and each setting has a usable value. Otherwise most commands refuse to run.",
  severity: "error",
  passing: { "config.yaml": "profile: full\n" },
  failing: { "config.yaml": "profile: large\n" },
  checkRoot: (checked): RootProblem[] => configProblems(checked, "error"),
};
