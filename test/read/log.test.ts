import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../src/index.js";
import { folder, note, project } from "../support/project.js";

const OLD = { id: "a", last_reviewed: "2020-01-01" };

test("case 9: a memory's whole life, to its deletion, under a Chinese name with a space", async () => {
  const { memory, commit, writeMemories, git, run } = await project({ "learnings/重试 策略.md": note(OLD) });
  writeMemories({ "learnings/重试 策略.md": note(OLD, "More.") });
  commit("Say more");
  await memory.revalidate("a");
  commit();
  await memory.move("a", "core");
  commit();
  await memory.retire("a", { reason: "No retries now" });
  commit();
  git("rm", "-q", ".agent-memory/memories/core/重试 策略.md");
  commit();
  expect((await memory.log("a")).events).toMatchObject([
    { action: "deleted", date: expect.stringMatching(/T.*(?:[+-]\d\d:\d\d|Z)$/) },
    { action: "retired", why: ["No retries now"] },
    { action: "moved", from: "memories/learnings/重试 策略.md", path: "memories/core/重试 策略.md" },
    { action: "revalidated" },
    { action: "changed", fields: ["body"], subject: "Say more" },
    { action: "added", why: ["source: test", "evidence: test"] },
  ]);
  expect(await memory.log({ limit: 2 })).toMatchObject({ events: { length: 2 }, warnings: { length: 1 } });
  expect(run(["log", "a"]).stdout).toContain("added a (memories/learnings/重试 策略.md)");
  await expect(memory.log("nope")).rejects.toMatchObject({ code: "unknown-id" });
});

test.each(["--squash", "--no-ff"])("a successor is named once after a %s merge", async (how) => {
  const { memory, commit, git } = await project({ "learnings/a.md": note(OLD) });
  git("checkout", "-qb", "topic");
  const { id } = await memory.add("The API listens on port 4100.", { supersedes: "a" });
  commit();
  git("checkout", "-q", "-");
  commit("Unrelated");
  git("merge", "-q", "--no-commit", how, "topic");
  commit("Merge");
  expect((await memory.log("a")).events).toMatchObject([{ action: "superseded", successor: id }, { action: "added" }]);
});

test("a conflict's resolution is a change of its own", async () => {
  const { memory, commit, git, writeMemories } = await project({ "learnings/a.md": note(OLD) });
  const say = (text) => {
    writeMemories({ "learnings/a.md": note(OLD, text) });
    commit(text);
  };
  git("checkout", "-qb", "topic");
  say("Theirs");
  git("checkout", "-q", "-");
  say("Ours");
  expect(() => git("merge", "topic")).toThrow();
  say("Both");
  const { events } = await memory.log("a");
  expect(events[0]).toMatchObject({ action: "changed", subject: "Both", fields: ["body"] });
  expect(events).toHaveLength(4);
});

test("a shallow clone credits nobody with what came before it", async () => {
  const origin = await project({ "learnings/a.md": note(OLD) });
  origin.commit("Unrelated");
  const clone = folder();
  clone.git("clone", "-q", "--depth=1", pathToFileURL(origin.dir).href, ".");
  expect(clone.json(["log", "a"])).toMatchObject({
    events: [],
    shallow: true,
    warnings: [expect.stringContaining("--unshallow")],
  });
});

test("outside git and before the first commit", async () => {
  const { dir, git } = folder();
  const memory = await openMemory(await initMemory({ cwd: dir }));
  await expect(memory.log()).rejects.toMatchObject({ code: "not-in-git" });
  git("init", "-q");
  expect(await memory.log()).toMatchObject({ events: [], warnings: [expect.stringContaining("no commit yet")] });
});
