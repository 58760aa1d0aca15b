import { CONFIG_FILE } from "../../../store/layout.js";
import { findExtended } from "../../../store/origins.js";
import type { RootProblem, RootRule } from "../rule.js";

export const missingExtends: RootRule = {
  id: "missing-extends",
  description: "Every entry of `extends` leads to a memory root inside the project.",
  severity: "warning",
  passing: { "config.yaml": "extends: [shared]\n", "shared/memories/core/README.md": "# Core\n" },
  failing: { "config.yaml": "extends: [shared]\n" },
  checkRoot: ({ root }): RootProblem[] =>
    findExtended(root).warnings.map((message) => ({ path: CONFIG_FILE, message })),
};
