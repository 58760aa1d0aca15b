import { expect, test } from "vitest";
import { project } from "../../support/project.js";

test("a recall check for an unknown agent is named by file and number", async () => {
  const { memory, write } = await project();
  write({ ".agent-memory/recall-checks.yaml": "checks:\n  - agent: claude\n    loads: [a]\n" });
  await expect(memory.diff()).rejects.toThrow(/^recall-checks\.yaml: check 1 .*claude-code/);
});
