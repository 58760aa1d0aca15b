import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../../src/index.js";
import { folder, note, project } from "../../support/project.js";
import { said } from "../../support/transcript.js";

const YARN = "Always use yarn in this repo, never npm.";
const LOGS = "以后日志一律用结构化格式，不要用 print。";
const HEALTH = "Remember that I have asthma and see a physiotherapist every week.";

async function withInbox(texts = [YARN, LOGS], memories = {}) {
  const made = await project(memories);
  made.run(["capture", "-"], { input: said(...texts) });
  return { ...made, inbox: await made.memory.distill() };
}

test("a promotion is a branch off the base, and leaves HEAD, the index and the files alone", async () => {
  const { memory, git, write, commit, dir, inbox } = await withInbox();
  expect(inbox.candidates).toMatchObject([
    { candidate_id: "C1", summary: YARN, decision: "add", recommended_destination: "core" },
    { candidate_id: "C2", summary: expect.stringContaining("结构化") },
  ]);
  git("switch", "-qc", "feature");
  write({ "feature.ts": "committed" });
  commit();
  write({ "feature.ts": "edited", "staged.ts": "staged" });
  git("add", "staged.ts");
  const state = () => [
    git("symbolic-ref", "HEAD"),
    git("rev-parse", "HEAD"),
    git("status", "--porcelain"),
    git("diff", "HEAD"),
  ];
  const [before, index] = [state(), readFileSync(join(dir, ".git/index"))];

  const result = await memory.promote({ reject: ["C2"], reason: "only true of one service" });
  expect(readFileSync(join(dir, ".git/index"))).toEqual(index);
  expect(state()).toEqual(before);
  expect(result).toMatchObject({
    base: "main",
    accepted: ["C1"],
    rejected: ["C2"],
    commit: git("rev-parse", result.branch),
  });
  expect(git("rev-parse", `${result.branch}^`)).toBe(git("rev-parse", "main"));
  expect(result.files).toEqual([inbox.candidates[0].draft_write, expect.stringContaining("rollout_summaries/")]);
  expect(git("show", result.branch)).toContain("only true of one service");
  expect(git("show", result.branch)).not.toContain("结构化");
  expect((await memory.inbox()).candidates).toEqual([]);

  git("stash", "-q");
  git("switch", "-q", "main");
  git("merge", "-q", result.branch);
  expect((await memory.validate()).findings).toEqual([]);
  expect(await memory.load()).toMatchObject({ text: expect.stringContaining(YARN), items: [{ reviewed: true }, {}] });
});

test("distilling again adds nothing, and a rejection holds in a teammate's clone", async () => {
  const { memory, git, dir, inbox } = await withInbox();
  expect((await memory.distill()).candidates).toEqual(inbox.candidates);
  git("merge", "-q", (await memory.promote({ reject: ["C2"] })).branch);
  const teammate = folder();
  teammate.git("clone", "-q", dir, ".");
  teammate.run(["capture", "-"], { input: said(YARN, LOGS) });
  expect(teammate.json(["distill"])).toMatchObject({
    candidates: [{ summary: YARN, decision: "revalidate" }],
    discarded: [{ reason: expect.stringContaining("rejected") }],
  });
  expect(teammate.json(["promote"]).files).toEqual([expect.stringContaining("rollout_summaries/")]);
});

test("a changed value supersedes the older memory on the branch", async () => {
  const old = note({ id: "cache", summary: "We cache sessions for 10 minutes." });
  const { memory, git, inbox } = await withInbox(["From now on we cache sessions for 30 minutes."], {
    "learnings/cache.md": old,
  });
  expect(inbox.candidates).toMatchObject([{ decision: "add", similar: ["cache"] }]);
  expect((await memory.promote({ dryRun: true })).diff).toContain("It is similar to cache");
  await memory.inbox("edit", "C1", { supersedes: "cache" });
  git("merge", "-q", (await memory.promote()).branch);
  expect((await memory.show("cache")).fields.status).toBe("superseded");
});

test("a target that the base lacks is named, with --here", async () => {
  const { memory, writeMemories } = await withInbox(["From now on we cache sessions for 30 minutes."]);
  writeMemories({ "learnings/cache.md": note({ id: "cache", summary: "We cache sessions for 10 minutes." }) });
  await memory.inbox("edit", "C1", { supersedes: "cache" });
  await expect(memory.promote()).rejects.toThrow(/C1 changes cache, which main does not have.*--here/);
  expect(await memory.promote({ here: true })).toMatchObject({ branch: null, accepted: ["C1"] });
  expect((await memory.show("cache")).status).toBe("superseded");
});

test("a base without the root is named, with --here", async () => {
  const repository = folder();
  repository.git("init", "-q");
  repository.commit();
  const memory = await openMemory(await initMemory({ cwd: repository.dir }));
  repository.run(["capture", "-"], { input: said(YARN) });
  await memory.distill();
  await expect(memory.promote()).rejects.toThrow(/main has no \.agent-memory.*--here/);
  expect((await memory.inbox()).candidates).toHaveLength(1);
});

test("personal candidates never reach a commit", async () => {
  const { memory, git, inbox } = await withInbox([YARN, HEALTH]);
  expect(inbox.candidates[1].recommended_destination).toBe("personal_memory");
  const { privateFiles, diff } = await memory.promote();
  expect(privateFiles).toEqual([expect.stringMatching(/^personal_memory\//)]);
  expect(diff + git("log", "--all", "-p")).not.toMatch(/physio|C2/);
});

test("a dry run prints a patch that git applies, and changes nothing", async () => {
  const { run, git, write, memory } = await withInbox();
  write({ "round.patch": run(["promote", "--dry-run"]).stdout });
  expect([git("branch", "--list", "memory/*"), (await memory.inbox()).candidates.length]).toEqual(["", 2]);
  git("apply", "round.patch");
  expect((await memory.list({ layer: "core" })).memories).toHaveLength(2);
});

test("a changed value takes the layer and the paths of the memory that it replaces", async () => {
  const old = note({ id: "cache", layer: "core", summary: "We cache sessions for 10 minutes.", paths: "[src/auth]" });
  const { memory } = await withInbox(["Remember that we cache sessions for 30 minutes."], {
    "core/cache.md": old,
  });
  const inbox = await memory.inbox("edit", "C1", { supersedes: "cache" });
  expect(inbox.candidates).toMatchObject([{ decision: "upgrade", target: "cache", recommended_destination: "core" }]);
  await memory.promote({ here: true });
  const [{ id }] = (await memory.list({ layer: "core" })).memories;
  expect((await memory.show(id)).fields).toMatchObject({ paths: ["src/auth"], supersedes: ["cache"] });
});

test("a rule that Ring 0 has no room for stays in core, with what that costs", async () => {
  const { memory, write } = await withInbox([YARN], {
    "core/long.md": note({ id: "long", summary: "word ".repeat(225) }),
  });
  write({ ".agent-memory/config.yaml": "budget:\n  ring0: 100\n" });
  expect((await memory.inbox()).candidates).toMatchObject([
    { recommended_destination: "core", reasons: [expect.stringContaining("over its budget")] },
  ]);
});
