import { projectPath } from "../../../store/root.js";
import { toShellWord } from "../../../text/shell.js";
import type { RootProblem, RootRule } from "../rule.js";

const DIARY = "personal_memory/logs/growth_log.md";

export const trackedPrivateFile: RootRule = {
  id: "tracked-private-file",
  description:
    "Git tracks no session, evidence, index or personal file. A root without `config.yaml` has no private folders, so this does not apply to it.",
  severity: "error",
  passing: { [DIARY]: "I am learning Rust.\n" },
  failing: { [DIARY]: { tracked: "I am learning Rust.\n" } },
  checkRoot: ({ root, listing }): RootProblem[] =>
    listing.trackedPrivate.map((path) => ({
      path,
      message: `This file is private, but git tracks it. At the top of the project, run: git rm --cached -- ${toShellWord(projectPath(root, path))}`,
    })),
};
