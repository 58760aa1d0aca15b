import { spawnSync } from "node:child_process";
import { chmodSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initMemory, setupMemory } from "../../src/index.js";
import { CLI, folder, note, PRIVATE, project } from "../support/project.js";
import { said } from "../support/transcript.js";
import { filesOf, LOGS, propose, readState, systemError, watchSteps, withFault, YARN } from "./support.js";

// Mounting needs rights that a test may lack, and root ignores modes, so the system's errors are raised by steps.cjs.

const MEMORIES = { "learnings/ttl.md": note({ id: "ttl", summary: "Sessions expire after 30 minutes." }) };
const TAKES_SPACE = /^(?:open|mkdir|writeFile|appendFile)Sync$/;
const BOOKKEEPING = /^\.git\/(?:memrepo(?:\/root-\w+)?$|info\/)|memory-sidecar(?:\/cache.*|\/indexes(?:\/trust)?)?$/;
const outsideGit = (dir) => Object.entries(readState(dir)).filter(([path]) => !BOOKKEEPING.test(path));

async function failing(dir, code, isHit, work) {
  const stop = watchSteps(dir, (call, path) => {
    if (isHit(call, path)) throw systemError(code, path);
  });
  return work()
    .catch((error) => error)
    .finally(stop);
}

test.each([
  ["init", ({ dir }) => initMemory({ root: join(dir, "second"), profile: "minimal" })],
  ["add --supersedes", ({ memory }) => memory.add("Sessions expire after 60 minutes.", { supersedes: "ttl" })],
  ["export", ({ memory }) => memory.export(["agents-md", "claude-code", "gemini-cli"])],
  ["import", ({ memory }) => memory.import()],
  ["setup", ({ dir }) => setupMemory("gemini-cli", { cwd: dir })],
  ["edit", ({ memory }) => memory.edit("ttl", { summary: "Sessions expire after an hour." })],
  ["keep", ({ memory }) => memory.promote({ here: true }), ({ memory }) => propose(memory, LOGS)],
])("%s changes nothing, at whichever step the disk fills", async (_, command, prepare = undefined) => {
  const made = await project(MEMORIES, { profile: "minimal" });
  made.write({ "AGENTS.md": `${YARN}\n` });
  await prepare?.(made);
  const before = outsideGit(made.dir);
  for (let room = 0; ; room += 1) {
    let left = room;
    const isFull = (call) => TAKES_SPACE.test(call) && left-- <= 0;
    const outcome = await failing(made.dir, "ENOSPC", isFull, () => command(made));
    if (!(outcome instanceof Error)) return expect(room).toBeGreaterThan(5);
    expect(outcome).toMatchObject({ code: "file-system", message: expect.stringMatching(/ \/.*the disk is full/) });
    expect(outcome.message).not.toContain(".tmp");
    expect(outsideGit(made.dir)).toEqual(before);
  }
});

test("a promotion makes no branch when the inbox has no room for its record", async () => {
  const { memory, dir, privateDir } = await project({}, { profile: "minimal" });
  await propose(memory, YARN);
  const before = outsideGit(dir);
  expect(
    await failing(
      join(privateDir, "memory-sidecar"),
      "ENOSPC",
      (call) => TAKES_SPACE.test(call),
      () => memory.promote(),
    ),
  ).toMatchObject({ code: "file-system" });
  expect(outsideGit(dir)).toEqual(before);
});

test("a write that the kernel cuts short tears no file", async () => {
  const { dir, write, git, memory } = await project({}, { profile: "minimal" });
  const turns = Array.from({ length: 40 }, (_, index) => `Turn ${index}: ${"the cache is cold. ".repeat(20)}`);
  write({ ".git/chat.jsonl": said(...turns) });
  const limited = (...args) =>
    spawnSync("sh", ["-c", 'ulimit -f 4; exec "$@"', "sh", process.execPath, CLI, ...args], {
      cwd: dir,
      encoding: "utf8",
    });
  const refusal = {
    status: 2,
    stderr: expect.stringMatching(/^memrepo: Cannot use \/.*larger than the system allows.\n$/),
  };

  expect(limited("add", `Warm the cache first.\n\n${turns.slice(0, 15).join("\n")}`)).toMatchObject(refusal);
  expect(git("status", "--porcelain")).toBe("");

  expect(limited("capture", ".git/chat.jsonl", "--session", "s")).toMatchObject(refusal);
  const stored = () => folder(dir).read(`${PRIVATE}/memory-sidecar/evidence/s.jsonl`).trimEnd().split("\n");
  const kept = stored().map((line) => JSON.parse(line).text);
  expect(kept).toEqual(turns.slice(0, kept.length).map((text) => text.trim()));
  expect(await memory.capture(join(dir, ".git/chat.jsonl"), { session: "s" })).toMatchObject({
    turns: 40 - kept.length,
  });
  expect(stored()).toHaveLength(40);
});

test("a file that cannot be replaced undoes the ones before it, and a replaced file keeps its mode", async () => {
  const { memory, git, root, dir } = await project(MEMORIES, { profile: "minimal" });
  let renames = 0;
  const supersede = () => memory.add("Sessions expire after 60 minutes.", { supersedes: "ttl" });
  const outcome = await failing(root, "EPERM", (call) => call === "renameSync" && ++renames === 2, supersede);
  expect([outcome.code, git("status", "--porcelain")]).toEqual(["file-system", ""]);

  const file = join(dir, ".agent-memory/memories/learnings/ttl.md");
  chmodSync(file, 0o660);
  await supersede();
  expect(statSync(file).mode & 0o777).toBe(0o660);
});

test("on a read-only root, reading and hooks work, and writing says why it cannot", async () => {
  const { memory, dir, write, json } = await project(MEMORIES, { profile: "minimal" });
  write({ "chat.jsonl": said(LOGS) });
  await memory.capture(join(dir, "chat.jsonl"));
  await memory.distill({ background: true });
  const attempt = (work) => failing(dir, "EROFS", () => true, work);
  const readers = [
    [() => memory.search("sessions"), { hits: [{ id: "ttl" }] }],
    [() => memory.search("结构化", { layer: "evidence" }), { hits: [{}] }],
    [() => memory.load({ task: "when do sessions expire" }), { text: expect.stringContaining("30 minutes") }],
    [() => memory.recall("sessions expire"), { text: expect.stringContaining("30 minutes") }],
    [() => memory.show("ttl"), { id: "ttl" }],
    [() => memory.inbox(), { candidates: [{ candidate_id: "C1" }] }],
    [() => memory.validate(), { ok: true }],
    [() => memory.diff(), { added: [] }],
    [() => memory.status(), { waiting: ["C1"] }],
    [() => memory.add(YARN, { dryRun: true }), { decision: "add" }],
    [() => memory.check(), { ok: true }],
    [() => memory.stats(), { warnings: [] }],
    [() => memory.export({ check: true }), { stale: [] }],
  ];
  for (const [read, expected] of readers) expect(await attempt(read)).toMatchObject(expected);
  for (const change of [
    () => memory.add(YARN),
    () => memory.promote(),
    () => memory.connect(["codex"]),
    () => memory.export(),
    () => memory.inbox("reject", "C1"),
    () => memory.report(),
    () => memory.edit("ttl", { title: "Expiry" }),
    () => memory.check({ brief: true }),
  ]) {
    expect(await attempt(change)).toMatchObject({ code: "file-system", message: expect.stringMatching(/read-only/) });
  }

  const payload = {
    hook_event_name: "UserPromptSubmit",
    session_id: "s",
    cwd: dir,
    prompt: "When do sessions expire?",
  };
  const answer = json(["hook"], { input: JSON.stringify(payload), env: withFault({ dir, failWith: "EACCES" }) });
  expect(answer).toMatchObject({
    exit: 0,
    hookSpecificOutput: { additionalContext: expect.stringContaining("30 minutes") },
  });
});

test("an interrupted write that cannot be finished yet is named, and is finished later", async () => {
  const { memory, dir, root, run } = await project(MEMORIES, { profile: "minimal" });
  run(["move", "ttl", "core"], { env: withFault({ dir: root, atPath: "memories", signal: "SIGKILL" }) });
  expect(
    await failing(
      dir,
      "EROFS",
      () => true,
      () => memory.list(),
    ),
  ).toMatchObject({
    memories: [{ layer: "learnings" }],
    warnings: [expect.stringMatching(/interrupted write is not finished.*read-only/)],
  });
  expect(await memory.list()).toMatchObject({ memories: [{ layer: "core" }], warnings: [] });
  expect(Object.keys(filesOf(readState(dir), /^(?!.*memrepo)|sidecar\/(?:cache\/|indexes\/trust)/))).toEqual([]);
});

test("help is no error when its reader has gone", () => {
  const script = '{ sleep 0.1; "$@" --help; } | true';
  expect(spawnSync("sh", ["-c", script, "sh", process.execPath, CLI], { encoding: "utf8" }).stderr).toBe("");
});
