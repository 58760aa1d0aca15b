import { expect, test } from "vitest";
import { initMemory } from "../../../src/index.js";
import { folder } from "../../support/project.js";

test.each([
  [undefined, /know\."$/],
  ["docs/memory", /know\." --root docs\/memory$/],
])("the next step after init %s names the root only if it would not be found", async (root, ending) => {
  const { dir, git } = folder();
  git("init", "-q");
  expect((await initMemory({ cwd: dir, root })).next.at(-1)).toMatch(ending);
});
