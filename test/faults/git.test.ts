import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, expect, test, vi } from "vitest";
import { initMemory, openMemory } from "../../src/index.js";
import { folder, note, project, tempDir } from "../support/project.js";
import { said } from "../support/transcript.js";
import { LOGS, propose, YARN } from "./support.js";

// For `log` and `diff` in a shallow clone, and a submodule under `extends`, see the tests of those.

const TTL = ".agent-memory/memories/learnings/ttl.md";
const MEMORIES = { "learnings/ttl.md": note({ id: "ttl", summary: "Sessions expire after 30 minutes." }) };
const LONGER = "Sessions expire after 60 minutes.";
const origin = await project(MEMORIES, { profile: "minimal" });
origin.commit("Second");

afterEach(() => vi.unstubAllEnvs());

async function open(dir) {
  return { ...folder(dir), memory: await openMemory({ cwd: dir }) };
}

/** Every clone lies in a folder with spaces, brackets and Chinese. */
function clone(...options) {
  const dir = join(tempDir(), "我的 project [1]");
  origin.git("clone", "-q", ...options, pathToFileURL(origin.dir).href, dir);
  return open(dir);
}

/** Reads, then takes a changed value from a transcript to a branch, and checks that nothing else in git has moved. */
async function expectWholeLoop({ memory, git, json }) {
  const state = () => [git("status"), git("rev-parse", "HEAD")];
  const before = state();
  const loaded = await memory.load({ task: "when do sessions expire" });
  expect(loaded.items).toContainEqual(expect.objectContaining({ id: "ttl", reviewed: true }));
  const chat = folder();
  chat.write({ "聊天 1.jsonl": said(LOGS) });
  await memory.capture(join(chat.dir, "聊天 1.jsonl"));
  await memory.distill();
  await memory.distill({ candidates: [{ summary: LONGER, why: "The user said so.", supersedes: ["ttl"] }] });

  const { exit, branch, accepted, warnings } = json(["promote"]);
  expect([exit, accepted, warnings]).toEqual([0, ["C1", "C2"], []]);
  expect(git("diff", "--numstat", `${branch}^`, branch, "--", TTL)).toBe(`1\t1\t${TTL}`);
  expect(git("ls-tree", "-rz", "--name-only", branch)).toContain("结构化");
  expect(state()).toEqual(before);
  return branch;
}

test("a shallow, detached clone with autocrlf: commits hold LF, edits keep CRLF, and memories count as reviewed", async () => {
  const made = await clone("--depth", "1", "-c", "core.autocrlf=true");
  const { memory, git, read } = made;
  git("switch", "-q", "--detach");
  expect(git("show", await expectWholeLoop(made))).not.toContain("\r");
  expect(await memory.diff()).toMatchObject({ added: [], changed: [] });
  await memory.add(LONGER, { supersedes: "ttl" });
  expect(read(TTL)).toMatch(/^(?:[^\n]*\r\n)+$/);
  expect((await memory.validate()).findings).toEqual([]);
});

test("a project that is a submodule keeps its memory, its branches and its private state to itself", async () => {
  const outer = await project({}, { profile: "minimal" });
  outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", origin.dir, "libs/子 module");
  outer.commit();
  const inner = await open(join(outer.dir, "libs/子 module"));
  await expectWholeLoop(inner);
  expect([outer.git("status", "--porcelain", "--ignored"), outer.git("branch")]).toEqual(["", "* main"]);

  // A linked worktree finds the submodule's folder through git's config.
  const linked = join(tempDir(), "linked");
  inner.git("worktree", "add", "-q", "--detach", linked);
  await propose((await open(linked)).memory, YARN);
  expect((await inner.memory.inbox()).candidates).toMatchObject([{ candidate_id: "C3" }]);
});

test("a rebase that stopped at a conflict goes on undisturbed, and its branch is not moved under it", async () => {
  const made = await clone();
  const { git, write, commit, memory } = made;
  const conflictOn = (branch) => {
    git("switch", "-q", branch);
    write({ "a.txt": branch });
    commit();
  };
  git("branch", "topic");
  git("branch", "other");
  for (const branch of ["other", "topic"]) conflictOn(branch);
  expect(() => git("rebase", "other")).toThrow();
  const branch = await expectWholeLoop(made);
  git("rebase", "--skip");

  conflictOn(branch);
  expect(() => git("rebase", "other")).toThrow();
  await propose(memory, YARN);
  await expect(memory.promote({ pr: true })).rejects.toThrow(`${branch} is being rebased`);
  expect((await memory.inbox()).candidates).toHaveLength(1);
});

test("with no identity, or a branch that git has locked, promote says so and the candidate waits", async () => {
  const { memory, json, git, write } = await clone("-c", "user.useConfigOnly=true");
  await propose(memory, YARN);
  expect(json(["promote"], { env: { HOME: tempDir(), EMAIL: undefined } })).toMatchObject({
    exit: 2,
    error: { code: "no-git-identity", message: expect.stringContaining("git config user.name") },
  });
  write({ [`.git/refs/heads/${(await memory.promote({ dryRun: true })).branch}.lock`]: "" });
  await expect(memory.promote()).rejects.toThrow(/\.lock/);
  expect([git("branch"), (await memory.inbox()).candidates.length]).toEqual(["* main", 1]);
});

test("before the first commit, all works but a promotion to a branch, which names --here", async () => {
  const { dir, git } = folder();
  git("init", "-q");
  await initMemory({ cwd: dir, profile: "minimal" });
  const { memory } = await open(dir);
  const { id } = await memory.add(LONGER);
  await propose(memory, YARN);
  await expect(memory.promote()).rejects.toThrow(/no commit yet.*--here/s);
  await expect(memory.diff()).rejects.toThrow(/no commit yet/);
  await memory.promote({ here: true });
  expect((await memory.load({ task: "yarn" })).text).toContain(YARN);
  expect(JSON.stringify(await memory.log(id))).toContain(id);
  expect(await memory.status()).toMatchObject({ ok: true, layers: { learnings: 2 } });
  expect((await memory.validate()).findings).toEqual([]);
});

test("without git, what needs no history works, and the rest says that git is missing", async () => {
  const { memory, json, write, dir } = await clone();
  write({ "chat.jsonl": said(YARN), "NOTES.md": "# Refunds\n\nRefunds go through the ledger.\n" });
  vi.stubEnv("PATH", tempDir());
  expect(await memory.add(LONGER, { supersedes: "ttl" })).toMatchObject({ written: true });
  expect((await memory.import([join(dir, "NOTES.md")], { dryRun: true })).proposed).toHaveLength(1);
  await memory.capture(join(dir, "chat.jsonl"));
  expect((await memory.distill()).candidates).toHaveLength(1);
  expect(json(["promote"])).toMatchObject({ exit: 2, error: { code: "git-missing" } });
  expect(await memory.promote({ here: true })).toMatchObject({ accepted: ["C1"] });
  expect((await memory.search("yarn", { layer: "core" })).hits).toHaveLength(1);
  const missing = expect.arrayContaining([expect.stringContaining("not on the PATH")]);
  expect(await memory.load()).toMatchObject({ text: expect.stringContaining(YARN), warnings: missing });
  expect((await memory.recall("yarn")).text).toContain(YARN);
  expect(await memory.status()).toMatchObject({ layers: { core: 1 } });
  expect(await memory.add(LOGS, { layer: "personal" })).toMatchObject({ written: true });
  for (const work of [() => memory.diff(), () => memory.log()]) {
    await expect(work()).rejects.toMatchObject({ code: "git-missing" });
  }
});
