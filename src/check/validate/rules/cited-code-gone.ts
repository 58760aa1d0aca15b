import { describeCitation } from "../../../store/cite/citation.js";
import type { GoneMention, StaleCitation } from "../../../store/cite/survey.js";
import { describeAnswers, surveyOf } from "../../../store/cite/validation.js";
import { shallowCommits } from "../../../store/git/history.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

const CITING = { header: ["cites: [{ path: src/retry.ts, symbol: LIMIT }]"] };
const CAUSES = {
  file: "the project has no such readable file",
  symbol: "the file has no such definition",
  lines: "the file has no such lines",
};

export const citedCodeGone: RootRule = {
  id: "cited-code-gone",
  description:
    "The code that an active memory cites still exists; the message gives its new place when git's last 10,000 commits or the uncommitted changes show one. A path that a durable memory's body merely mentions counts only if git once tracked it and does not ignore it now.",
  severity: "warning",
  passing: { "src/retry.ts": "const LIMIT = 3;\n", "memories/learnings/retries.md": CITING },
  failing: { "src/retry.ts": "retry(LIMIT);\n", "memories/learnings/retries.md": CITING },
  checkRoot(checked): RootProblem[] {
    const survey = surveyOf(checked);
    const isShallow = checked.root.git !== undefined && shallowCommits(checked.root.git).size > 0;
    return [
      ...survey.staleCitations(checked.files).flatMap((stale) => citationProblem(stale, isShallow) ?? []),
      ...survey.goneMentions(checked.files).map(mentionProblem),
    ];
  },
};

function citationProblem(
  { memory, index, citation, standing }: StaleCitation,
  isShallow: boolean,
): RootProblem | undefined {
  const place = { path: memory.path, at: ["cites", index] };
  const subject = `The cited ${quote(describeCitation(citation))}`;
  if (standing.state === "moved") {
    const news = `is now ${quote(describeCitation(standing.current))}${standing.isSame ? "" : ", and has changed"}`;
    return { ...place, message: `${subject} ${news}. ${describeAnswers(memory)}` };
  }
  if (standing.state !== "gone") return undefined;
  const cause = CAUSES[standing.missing] + (isShallow ? " (this shallow clone may hide a rename)" : "");
  return { ...place, message: `${subject} is gone: ${cause}. ${describeAnswers(memory, " --cite <code>")}` };
}

function mentionProblem({ memory, offset, path, renamedTo }: GoneMention): RootProblem {
  const news = renamedTo === undefined ? "git once tracked and is gone" : `is now ${quote(renamedTo)}`;
  const message = `The body mentions ${quote(path)}, which ${news}. ${describeAnswers(memory, " after correcting the text")}`;
  return { path: memory.path, at: offset, message };
}
