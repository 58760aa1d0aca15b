import { findAlikeAmong } from "../alike.js";
import { currentMemories } from "../memories.js";
import type { RootProblem, RootRule } from "../rule.js";

const FIRST = { "memories/learnings/installs.md": { header: ["summary: Use pnpm to install packages."] } };

export const nearDuplicate: RootRule = {
  id: "near-duplicate",
  description:
    "No two active memories with the same `applies_to` and `paths` have summaries that are equal or share nearly all their words, unless a `differs_from` relation joins them.",
  severity: "warning",
  passing: { ...FIRST, "memories/learnings/packages.md": { header: ["summary: Publish packages from CI."] } },
  failing: { ...FIRST, "memories/learnings/packages.md": { header: ["summary: Install packages with pnpm."] } },
  checkRoot: (checked): RootProblem[] =>
    findAlikeAmong(currentMemories(checked)).map(({ first, second, isSame }) => ({
      path: second.path,
      at: ["summary"],
      message: `This ${isSame ? "says the same as" : "is very similar to"} ${first.path}. Retire one, or add a relation of type differs_from to keep both.`,
    })),
};
