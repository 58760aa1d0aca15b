import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { localDay } from "../../../src/text/dates.js";
import { note, privateOf } from "../../support/project.js";
import { talkingProject } from "../personal/support.js";

const OLD = "2020-03-02";
const TASK = "Rename the quokka column";

async function prunable(policy: Record<string, number> = { evidenceDays: 90, sessionDays: 90 }, memories = {}) {
  const talk = await talkingProject(memories);
  for (const [name, days] of Object.entries(policy))
    await talk.memory.config("set", `retention.${name}`, days, { local: true });
  const sidecar = join(privateOf(talk.root), "memory-sidecar");
  const filesWith = (word) =>
    readdirSync(sidecar, { recursive: true, encoding: "utf8" }).filter(
      (path) => statSync(join(sidecar, path)).isFile() && readFileSync(join(sidecar, path)).includes(word),
    );
  return { ...talk, sidecar, filesWith };
}

const sessions = (items) => items.filter(({ kind }) => kind === "evidence").map(({ session }) => session);

test("without the user's own retention only old hook records go, whatever a clone's config says", async () => {
  const { say, memory, write, sidecar } = await prunable({});
  write({ ".agent-memory/config.yaml": "retention:\n  evidenceDays: 1\n  sessionDays: 1\n" });
  await say("a", OLD, TASK);
  await memory.distill();
  mkdirSync(join(sidecar, "indexes/hooks"));
  for (const name of ["session-old.jsonl", "session-new.jsonl", "failures.jsonl"]) {
    writeFileSync(join(sidecar, "indexes/hooks", name), "");
    if (!name.includes("new")) utimesSync(join(sidecar, "indexes/hooks", name), 0, 0);
  }
  const { removed, warnings } = await memory.prune();
  expect(removed.map(({ path }) => path)).toEqual(["memory-sidecar/indexes/hooks/session-old.jsonl"]);
  expect(warnings[0]).toContain('A repository cannot set "retention.evidenceDays"');
});

test("it keeps what is recent, undistilled or referenced, and says why", async () => {
  const { say, memory, consolidate, writeMemories, git, commit } = await prunable(undefined, {
    "learnings/founding.md": note({ id: "founding", type: "anchor", evidence: '["s12#1"]', last_reviewed: OLD }),
  });
  writeMemories({ "learnings/broken.md": "---\nsource: [session 発表 a\n" });
  commit();
  for (const session of ["s1", "s12", "発表 a", "grown"]) await say(session, OLD, TASK);
  await say("recent", localDay(), TASK);
  await say("waiting", OLD, "Always store amounts as integer cents.");
  for (const session of ["p1", "p2"]) await say(session, OLD, "I prefer tabs.");
  const { candidates } = await memory.distill();
  await memory.promote(candidates.find(({ summary }) => summary.includes("tabs"))?.candidate_id);
  await consolidate();
  await say("grown", OLD, [TASK, "And the index too"]);

  const { removed, kept } = await memory.prune();
  expect(sessions(removed)).toEqual(["s1"]);
  expect(Object.fromEntries(kept.map(({ session, reason }) => [session, reason]))).toEqual({
    grown: "not distilled yet",
    s12: "referenced by memories/learnings/founding.md",
    "発表 a": "referenced by memories/learnings/broken.md",
    waiting: expect.stringMatching(/^referenced by candidate C\d$/),
    p1: expect.stringContaining("i-prefer-tabs"),
    p2: expect.stringContaining("i-prefer-tabs"),
  });
  expect(git("status", "--porcelain")).toBe("");
});

test("persona keeps its evidence, a note that was edited stays, and a damaged inbox stops it", async () => {
  const { say, memory, consolidate, sidecar } = await prunable();
  for (const session of ["p1", "p2"]) await say(session, OLD, [TASK, "I prefer tabs."]);
  await memory.distill();
  await consolidate();
  const daily = join(sidecar, `sessions/daily-${OLD}.md`);
  writeFileSync(daily, `${readFileSync(daily, "utf8")}Mine.\n`);
  writeFileSync(join(sidecar, "sessions/inbox/C1.json"), "{");
  await expect(memory.prune()).rejects.toThrow(/Nothing was pruned.*C1\.json/);
  rmSync(join(sidecar, "sessions/inbox/C1.json"));
  const { removed, kept } = await memory.prune();
  expect(removed).toEqual([]);
  expect(new Set(kept.map(({ reason }) => reason))).toEqual(
    new Set(["referenced by personal_memory/persona/i-prefer-tabs.md", "you wrote or edited it"]),
  );
});

test("it shows first, removes only what it showed, and leaves no word in any index", async () => {
  const { say, memory, filesWith, run } = await prunable();
  await say("a", OLD, TASK);
  await say("b", localDay(), "Rename the wombat column");
  await memory.distill();
  const find = async (word) => (await memory.search(word, { layer: "all" })).hits.length;
  const before = await find("quokka");
  const preview = await memory.prune({ dryRun: true });
  expect(await memory.prune({ confirm: () => false })).toEqual(preview);
  expect([before, await find("quokka")]).toEqual([3, 3]);

  const confirm = async () =>
    Boolean((await say("late", "2020-01-01", "Drop the numbat table")) && (await memory.distill()));
  expect(await memory.prune({ confirm })).toEqual({ ...preview, written: true });
  expect(filesWith("quokka")).toEqual([]);
  expect([await find("quokka"), await find("wombat"), await find("numbat")]).toEqual([0, 3, 3]);
  expect(run(["prune"])).toMatchObject({
    stderr: expect.stringContaining("remove  2020-01-01  memory-sidecar/evidence/late.jsonl"),
    stdout: expect.stringMatching(/^Removed 3 files/),
  });
});

test("pruned notes do not return with the next capture", async () => {
  const { say, memory, filesWith } = await prunable({ sessionDays: 90 });
  await say("a", OLD, TASK);
  await memory.distill();
  await memory.prune();
  await say("b", localDay(), "Rename the wombat column");
  expect(filesWith("quokka")).toEqual([join("evidence", "a.jsonl")]);
});

test("pruned turns stay out with a notice, new ones are captured and distilled, and --restore brings all back", async () => {
  const { say, memory, filesWith } = await prunable();
  await say("a", OLD, TASK);
  await memory.distill();
  await memory.prune();
  const notice = "Left out 1 turn that prune removed. To store them again, add --restore.";
  expect(await say("a", OLD, TASK)).toMatchObject({ turns: 0, warnings: [notice] });
  const resumed = [TASK, "Always store amounts as integer cents."];
  expect(await say("a", OLD, resumed)).toMatchObject({ turns: 1, warnings: [notice] });
  expect(filesWith("quokka")).toEqual([]);
  expect((await memory.distill()).candidates).toMatchObject([{ evidence: ["a#2"] }]);
  expect(await say("a", OLD, "Other words under the same number")).toMatchObject({ turns: 1, warnings: [] });
  expect(await say("a", OLD, resumed, { restore: true })).toMatchObject({ turns: 1, warnings: [] });
  expect(await say("a", OLD, resumed)).toMatchObject({ turns: 0, warnings: [] });
});
