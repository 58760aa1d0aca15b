import { expect, test } from "vitest";
import { note, project, tempDir } from "../../support/project.js";

test("inside a repository with no git on the PATH, validate checks the files and names what it left out", async () => {
  const { json } = await project({ "learnings/a.md": note({ id: "a", supersedes: "[gone]" }, "See `src/a.ts`.") });
  expect(json(["validate"], { env: { PATH: tempDir() } })).toMatchObject({
    exit: 1,
    findings: [{ rule: "supersedes-missing" }],
    warnings: [
      expect.stringContaining("git is not on the PATH"),
      expect.stringContaining("Stale lines were not sought"),
    ],
  });
});
