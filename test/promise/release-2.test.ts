import { expect, test } from "vitest";
import { storedProject } from "../support/project.js";

// The second release wrote this root, still in format 1. Never edit it.
const openStored = () => storedProject("test/promise/format-1-release-2");

test("its guard refuses, and its counts and its lesson from a review open", async () => {
  const { memory } = await openStored();
  expect((await memory.stats()).memories).toContainEqual(expect.objectContaining({ blocked: 1, repeated: 1 }));
  expect((await memory.inbox()).candidates).toContainEqual(expect.objectContaining({ paths: ["src/pay.ts"] }));
  expect((await memory.distill({ brief: true })).text).toContain("on src/pay.ts");
  const tool = { edits: [{ path: "src/b.ts", after: "parseFloat(b)" }] };
  expect((await memory.hook({ kind: "before-tool", tool })).refusal).toContain("integer cents");
});

test("its export and its plugin can be taken out", async () => {
  const { memory, read, git } = await openStored();
  await memory.export({ remove: true });
  await memory.connect("opencode", { remove: true });
  git("add", "-A");
  expect([read("AGENTS.md"), git("ls-files", ".claude", ".opencode", ".agents")]).toEqual(["# Ticket shop\n", ""]);
});

test("its export is renewed for the same targets, and exports.json goes", async () => {
  const { memory, git } = await openStored();
  expect((await memory.export()).targets).toEqual(["agents-md", "claude-code"]);
  expect(git("diff", "--name-only", "--diff-filter=D")).toBe(".agent-memory/exports.json");
  expect(await memory.export({ check: true })).toMatchObject({ targets: ["agents-md", "claude-code"], stale: [] });
});

test.each([
  ["AGENTS.md", "to main", "to trunk"],
  ["AGENTS.md", /<!--.*\n.*Never push.*\n/, ""],
  [".claude/rules/memrepo/src-6350b1.md", "src/**", "lib/**"],
])("a hand edit in its %s (%s) is not overwritten", async (path, from, to) => {
  const { memory, read, write } = await openStored();
  write({ [path]: read(path).replace(from, to) });
  await expect(memory.export()).rejects.toThrow(/by hand. Change .agent-memory/);
});
