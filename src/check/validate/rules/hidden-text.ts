import { findInvisibleCharacters } from "../../../safety/hidden-characters.js";
import { findInContent } from "../decoded-header.js";
import type { FileRule, Problem } from "../rule.js";

export const hiddenText: FileRule = {
  id: "hidden-text",
  description:
    "No file holds direction controls, tag characters, zero-width characters or runs of variation selectors, which let a model read what a reviewer does not see. Those that emoji and scripts such as Persian or Hindi need are fine.",
  severity: "error",
  passing: { "memories/rollout_summaries/build.md": "The build passed. 👩\u200d💻\n" },
  failing: { "memories/rollout_summaries/build.md": "The build \u202edeliaf.\n" },
  checkFile: (file): Problem[] =>
    findInContent(file, findInvisibleCharacters, (kind) => `A reviewer cannot see ${kind} here. Delete it.`),
};
