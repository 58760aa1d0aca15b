import { findDeadGlobs } from "../dead-globs.js";
import { currentMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";
import { quote } from "../rule.js";

const SCOPED = { "memories/learnings/money.md": { header: ['paths: ["src/billing/**"]'] } };

export const unmatchedPath: RootRule = {
  id: "unmatched-path",
  description:
    "Each glob in an active memory's `paths` matches a file of the project, or lies in a folder that git ignores. The message gives the new place of a folder that was moved.",
  severity: "warning",
  passing: { ...SCOPED, "src/billing/money.ts": "export {};\n" },
  failing: { ...SCOPED, "src/payments/money.ts": { tracked: "export {};\n" } },
  checkRoot: (checked): RootProblem[] =>
    findDeadGlobs(checked.root, currentMemories(checked)).map(({ memory, index, glob, instead }) => ({
      path: memory.path,
      at: ["paths", index],
      message: `No file matches ${quote(glob)}, so it brings this memory to no agent. ${instead ? `Write ${quote(instead)}.` : "Correct it, or retire the memory."}`,
    })),
};
