import { existsSync } from "node:fs";
import { join } from "node:path";
import { INDEX_FILE, MEMORIES } from "../../../store/layout.js";
import type { Root } from "../../../store/root.js";
import { locateInside } from "../../../text/paths.js";
import { listIndexEntries } from "../index-entries.js";
import { quote, type RootProblem, type RootRule } from "../rule.js";

export const indexTarget: RootRule = {
  id: "index-target",
  description:
    "`memories/memory_index.md` exists, and each of its bullets is a path that exists, from `memories/`. A bullet that ends in a colon is a heading.",
  severity: "error",
  passing: { "memories/memory_index.md": "- `core/`\n" },
  failing: { "memories/memory_index.md": "- `core/style.md`\n" },
  checkRoot({ root, files }): RootProblem[] {
    const index = files.get(INDEX_FILE);
    if (!index)
      return [{ path: INDEX_FILE, message: "The index is missing. Restore it; memrepo init writes a new one." }];
    return listIndexEntries(index)
      .filter(({ target }) => !exists(root, target))
      .map(({ target, offset }) => ({
        path: INDEX_FILE,
        at: offset,
        message: `${quote(target)} does not exist under ${MEMORIES}/. Correct the path or remove the bullet; write prose as a paragraph.`,
      }));
  },
};

function exists(root: Root, target: string): boolean {
  // Asked first, because a sentence may be too long to resolve as a path.
  const path = join(root.dir, MEMORIES, target);
  return existsSync(path) && locateInside(root.project, path) !== undefined;
}
