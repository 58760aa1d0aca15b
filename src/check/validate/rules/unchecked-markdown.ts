import { findBrokenLinks } from "../links/broken-links.js";
import type { RootProblem, RootRule } from "../rule.js";

export const uncheckedMarkdown: RootRule = {
  id: "unchecked-markdown",
  description:
    "A file whose links need a full parse can be parsed in under a second, and has at most 5,000 of them. Otherwise its links are not checked; every other rule still applies.",
  severity: "warning",
  passing: { "memories/rollout_summaries/deploy.md": "- - See [the map](../memory_index.md).\n" },
  failing: { "memories/rollout_summaries/deploy.md": `${"- ".repeat(20_000)}See [the map](map.md).\n` },
  checkRoot: (checked): RootProblem[] =>
    findBrokenLinks(checked).unchecked.map((path) => ({
      path,
      message: "The links were not checked: the Markdown is too long or too deeply nested. Split or flatten it.",
    })),
};
