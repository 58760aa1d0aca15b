import { join } from "node:path";
import { expect, test } from "vitest";
import { storedProject } from "../support/project.js";

// The third release wrote this root, and private/ is its .git/memrepo. Never edit them.
const openStored = () => storedProject("test/promise/format-2/project", "test/promise/format-2/private");

test("its memories are valid, and its syntax guard refuses", async () => {
  const { memory } = await openStored();
  expect((await memory.validate()).findings).toEqual([]);
  const tool = { edits: [{ path: "src/b.ts", after: "parseFloat(b);" }] };
  expect((await memory.hook({ kind: "before-tool", tool })).refusal).toContain("integers in cents");
});

test("its kept and waiting lessons, evidence, cursors and personal memory open", async () => {
  const { memory, dir } = await openStored();
  expect(await memory.distill()).toMatchObject({ candidates: [{ candidate_id: "C2" }], warnings: [] });
  expect((await memory.distill({ brief: true })).id).toBeNull();
  expect((await memory.capture(join(dir, "first.jsonl"), { session: "first" })).turns).toBe(0);
  const { context } = await memory.hook({ kind: "start", agent: "claude-code", session: "s" });
  for (const told of ["idempotency key with", "对账文件"]) expect(context).toContain(told);
  expect(context).not.toContain("browser tests");
  expect((await memory.search("对账", { layer: "evidence" })).hits[0].id).toBe("first#2");
  expect((await memory.persona("get", "editor")).value).toBe("Helix");
  expect((await memory.search("short answers", { layer: "personal" })).hits).toHaveLength(1);
});

test("its export and its connection can be taken out", async () => {
  const { memory, read, git } = await openStored();
  await memory.export({ remove: true });
  await memory.connect("claude-code", { remove: true });
  git("add", "-A");
  expect([read("AGENTS.md"), git("ls-files", ".claude", ".mcp.json")]).toEqual(["# Ticket shop\n", ""]);
});
