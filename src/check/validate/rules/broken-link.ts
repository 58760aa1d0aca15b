import { INDEX_FILE } from "../../../store/layout.js";
import { listIndexEntries } from "../index-entries.js";
import { findBrokenLinks } from "../links/broken-links.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

export const brokenLink: RootRule = {
  id: "broken-link",
  description:
    "A Markdown link or image leads to a file or folder of the project, from its own file's folder or, with a leading `/`, from the top. Code, URLs, the part after `#` and retired memories are not checked.",
  severity: "warning",
  passing: { "memories/rollout_summaries/deploy.md": "See [the map](../memory_index.md#rings).\n" },
  failing: { "memories/rollout_summaries/deploy.md": "See [the map](memory_index.md#rings).\n" },
  checkRoot(checked): RootProblem[] {
    const index = checked.files.get(INDEX_FILE);
    // The index's bullets have their own rule.
    const bullets = new Set(index && listIndexEntries(index).map(({ offset }) => offset));
    return findBrokenLinks(checked)
      .links.filter(({ kind, path, offset }) => kind === "path" && !(path === INDEX_FILE && bullets.has(offset)))
      .map(({ path, offset, target }) => ({
        path,
        at: offset,
        message: `The link to ${quote(target)} leads to no file of the project. Give the path from this file's folder, or with a leading / from the top of the project.`,
      }));
  },
};
