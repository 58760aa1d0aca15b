import type { FileRule, Problem } from "../rule.js";

const CONTROL_RUN = /[^\t\n -~\u00a0-\uffff]+/g;

export const controlCharacter: FileRule = {
  id: "control-character",
  description:
    "No file holds a control character other than a tab or a line end. A reviewer cannot see one, and a terminal may obey it.",
  severity: "error",
  passing: { "memories/rollout_summaries/build.md": "The build passed.\n" },
  failing: { "memories/rollout_summaries/build.md": "The build \u001b[32mpassed.\n" },
  checkFile: ({ text }): Problem[] =>
    (text.search(CONTROL_RUN) < 0 ? [] : [...text.matchAll(CONTROL_RUN)]).map(({ 0: run, index }) => {
      const code = run.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0");
      return { at: index, message: `The control character U+${code} is hidden here. Delete it.` };
    }),
};
