import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../support/project.js";

test("a candidate can be promoted again once its branch is deleted, and not before", async () => {
  const { memory, dir, git, write } = await project();
  write({ "chat.jsonl": JSON.stringify({ role: "user", content: "Always use pnpm, never npm." }) });
  await memory.capture(join(dir, "chat.jsonl"));
  await memory.distill();
  const first = await memory.promote();
  await expect(memory.promote(["C1"])).rejects.toThrow(/proposed already/);

  git("branch", "-D", first.branch);
  const second = await memory.promote(["C1"]);
  expect(second).toMatchObject({ accepted: ["C1"], files: first.files });
  expect(git("diff", "HEAD", second.branch)).toContain("Always use pnpm");
});
