import { configProblems } from "../config-problems.js";
import type { RootProblem, RootRule } from "../rule.js";

export const ignoredSetting: RootRule = {
  id: "ignored-setting",
  description: "`config.yaml` holds no setting that is unknown, or that only a user may set.",
  severity: "warning",
  passing: { "config.yaml": "owner: payments\n" },
  failing: { "config.yaml": "onwer: payments\n" },
  checkRoot: (checked): RootProblem[] => configProblems(checked, "warning"),
};
