import { findBrokenLinks } from "../links/broken-links.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

const LINKING = { "memories/rollout_summaries/deploy.md": "See [[retries|how we retry]].\n" };

export const brokenWikiLink: RootRule = {
  id: "broken-wiki-link",
  description:
    "`[[name]]`, `[[name|label]]` and `[[name#heading]]` name an id or a file of the root. Code and retired memories are not checked.",
  severity: "warning",
  passing: { ...LINKING, "memories/learnings/retries.md": { header: ["id: retries"] } },
  failing: LINKING,
  checkRoot: (checked): RootProblem[] =>
    findBrokenLinks(checked)
      .links.filter(({ kind }) => kind === "wiki")
      .map(({ path, offset, target }) => ({
        path,
        at: offset,
        message: `No memory has the id or file name ${quote(target)}. Correct the link, or put it in backticks if it is not one.`,
      })),
};
