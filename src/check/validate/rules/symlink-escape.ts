import type { RootProblem, RootRule } from "../rule.js";

export const symlinkEscape: RootRule = {
  id: "symlink-escape",
  description:
    "Every symbolic link leads to something inside the root, and not to or from a private file. One that does not is never read.",
  severity: "error",
  passing: { "memories/rollout_summaries/about.md": { linkTo: "README.md" } },
  failing: { "memories/rollout_summaries/about.md": { linkTo: "../../../notes.md" } },
  checkRoot: ({ listing }): RootProblem[] =>
    listing.escapingLinks.map((path) => ({
      path,
      message:
        "This link leads out of the root, nowhere, or to or from a private file, so it was not read. Replace it with a real file.",
    })),
};
