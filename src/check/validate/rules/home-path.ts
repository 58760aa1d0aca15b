import { findHomePaths } from "../../../safety/home-paths.js";
import { isPrivate, layerOf } from "../../../store/layout.js";
import { findInContent } from "../decoded-header.js";
import type { FileRule, Problem } from "../rule.js";

export const homePath: FileRule = {
  id: "home-path",
  description:
    "No shared file names one person's home folder. Placeholders, the accounts of CI runners and containers, and URL routes are fine.",
  severity: "warning",
  passing: { "memories/rollout_summaries/build.md": "The cache is in /home/runner/.cache.\n" },
  failing: { "memories/rollout_summaries/build.md": "The cache is in /home/dev42/.cache.\n" },
  checkFile: (file): Problem[] =>
    isPrivate(layerOf(file.path))
      ? []
      : findInContent(
          file,
          findHomePaths,
          (kind) => `This path names ${kind}. Use a path relative to the project, or ~.`,
        ),
};
