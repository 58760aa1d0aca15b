import { findControlCharacters } from "../../../safety/hidden-characters.js";
import { findInContent } from "../decoded-header.js";
import type { FileRule, Problem } from "../rule.js";

export const controlCharacter: FileRule = {
  id: "control-character",
  description:
    "No file holds a control character other than a tab or a line end, not even as a YAML escape. A reviewer cannot see one, and a terminal may obey it.",
  severity: "error",
  passing: { "memories/rollout_summaries/build.md": "The build passed.\n" },
  failing: { "memories/rollout_summaries/build.md": "The build \u001b[32mpassed.\n" },
  checkFile: (file): Problem[] =>
    findInContent(file, findControlCharacters, (kind) => `T${kind.slice(1)} is hidden here. Delete it.`),
};
