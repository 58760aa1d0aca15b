import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { storedProject, PRIVATE, tempDir } from "../support/project.js";

// format-1/ is what a user stored with the first release. Never edit it: when a test here fails, mend the product.

const openStored = () => storedProject("test/promise/format-1/project");

beforeEach(() => {
  const config = tempDir();
  cpSync("test/promise/format-1/user-config", config, { recursive: true });
  vi.stubEnv("XDG_CONFIG_HOME", config);
});

test("every tracked memory opens, valid and with its citation intact", async () => {
  const { memory, dir, git } = await openStored();
  expect((await memory.validate()).findings).toEqual([]);
  const stored = readdirSync("test/promise/format-1/project/.agent-memory/memories/learnings");
  expect((await memory.list({ layer: "learnings", status: "all" })).memories).toHaveLength(stored.length - 1);
  const { text, warnings } = await memory.load({ ring: 2, agent: "codex", task: "when do seat holds expire" });
  for (const told of ["guest's name", "fake gateway", "15 minutes", "March refunds", "Learned:"])
    expect(text).toContain(told);
  expect(warnings).toEqual([]);
  expect((await memory.graph("账本")).facts).toContainEqual(expect.objectContaining({ type: "located_in" }));
  expect((await memory.diff()).recall).toMatchObject([{ ok: true }]);
  expect((await memory.import(join(dir, "legacy.md"))).imported).toEqual([]);
  expect(git("status", "--porcelain")).toBe("");
});

test("evidence, notes, personal memory and the user's settings open", async () => {
  const { memory, dir } = await openStored();
  for (const layer of ["evidence", "sessions"]) expect((await memory.search("对账", { layer })).hits).not.toEqual([]);
  expect((await memory.consolidate()).persona).toEqual([]);
  expect((await memory.persona("list")).entries.map(({ key, value }) => `${key}: ${value}`)).toEqual([
    "editor: Helix",
    "reply-length: I prefer short answers with no emoji.",
  ]);
  expect((await memory.config("get", "retention.evidenceDays")).settings[0].value).toBe(1000);
  // The first was pruned, and the others are stored.
  for (const name of ["old", "first", "second"])
    expect((await memory.capture(join(dir, `transcripts/${name}.jsonl`), { session: name })).turns).toBe(0);
});

test("the inbox goes on where it was, and the team's rejection holds", async () => {
  const { memory, dir } = await openStored();
  const waiting = ({ candidates, warnings }) => [candidates.map(({ candidate_id }) => candidate_id), warnings];
  expect(waiting(await memory.distill())).toEqual([["C6", "C7", "C8"], []]);
  expect(waiting(await memory.consolidate())).toEqual([["C6", "C7", "C8"], []]);
  expect((await memory.promote()).diff).toMatch(/对账文件.*\+- VAT is worked out per line/s);

  rmSync(join(dir, PRIVATE), { recursive: true });
  await memory.capture(join(dir, "transcripts/first.jsonl"), { session: "first" });
  expect((await memory.distill()).discarded).toMatchObject([{ reason: "The team rejected it before." }]);
});

test("a connection can be undone", async () => {
  const { memory, git } = await openStored();
  await memory.connect("codex", { remove: true });
  git("add", "-A");
  expect(git("ls-files", ".codex", ".agents")).toBe("");
});
