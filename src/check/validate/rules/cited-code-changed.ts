import { describeCitation } from "../../../store/cite/citation.js";
import { describeAnswers, surveyOf } from "../../../store/cite/validation.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

const CITING = { header: ["cites: [{ path: src/retry.ts, symbol: LIMIT, hash: v1-7e253695cc867e25 }]"] };

export const citedCodeChanged: RootRule = {
  id: "cited-code-changed",
  description:
    "The code that an active memory cites is as it was at the last review. Moving it within its file, editing its neighbours, and changing indentation, blank lines or line ends are no change.",
  severity: "warning",
  passing: { "src/retry.ts": "const DELAY = 50;\nconst LIMIT = 3;\n", "memories/learnings/retries.md": CITING },
  failing: { "src/retry.ts": "const LIMIT = 5;\n", "memories/learnings/retries.md": CITING },
  checkRoot: (checked): RootProblem[] =>
    surveyOf(checked)
      .staleCitations(checked.files)
      .filter(({ standing }) => standing.state === "changed")
      .map(({ memory, index, citation }) => ({
        path: memory.path,
        at: ["cites", index],
        message: `The cited ${quote(describeCitation(citation))} has changed since the last review. ${describeAnswers(memory)}`,
      })),
};
