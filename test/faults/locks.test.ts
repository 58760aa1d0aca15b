import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { CLI, note, PRIVATE, project } from "../support/project.js";
import { said } from "../support/transcript.js";
import { LOGS, propose, withFault, YARN } from "./support.js";

const ids = async (memory) => (await memory.list()).memories.map(({ id }) => id);
/** Far below the 20 seconds after which a lock of unknown origin is void. */
const withoutWaiting = (work) => Promise.race([work, sleep(15_000, "waited", { ref: false })]);

/** Starts an `add --supersedes` that gets a signal as it is about to change its first file, with the lock held. */
async function interruptedWriter(signal) {
  const made = await project({ "learnings/ttl.md": note({ id: "ttl" }) }, { profile: "minimal" });
  const env = { ...process.env, ...withFault({ dir: made.root, atPath: "learnings", signal }) };
  const args = [CLI, "add", "Sessions expire after 60 minutes.", "--supersedes", "ttl"];
  const child = spawn(process.execPath, args, { cwd: made.dir, env, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  const locks = join(made.dir, ".git/memrepo");
  await vi.waitUntil(() => readdirSync(locks).some((name) => name.startsWith("journal")), { timeout: 60_000 });
  const tickets = () => readdirSync(locks).flatMap((name) => (name.includes(".lock.") ? join(locks, name) : []));
  return { ...made, child, tickets };
}

test("case 18: sixteen writers, hooks and promotions at once lose nothing", async () => {
  const { start, memory, git, write, dir } = await project({}, { profile: "minimal" });
  const proposed = [YARN, LOGS, "Refunds must go through the ledger.", "Never deploy on a Friday."];
  await propose(memory, ...proposed);
  const topics = ["billing", "search", "mailer", "gateway", "importer", "scheduler"];
  const rules = [
    "Always indent Makefiles with tabs.",
    "Never commit fixtures over a megabyte.",
    "Always sign release tags.",
  ];
  write(Object.fromEntries(rules.map((rule, index) => [`.git/chat${index}.jsonl`, said(rule)])));
  // What a host's last hook starts in the background. Two hooks fire for each session.
  const collect = (index) =>
    JSON.stringify({ kind: "collect", agent: "codex", transcript: join(dir, `.git/chat${index % 3}.jsonl`) });

  const calls = [
    ...topics.map((topic) => ["add", `${topic} notes`]),
    ...[0, 1, 2, 3, 4].map((index) => ["hook", "--worker", collect(index)]),
    ["promote", "C1"],
    ["promote", "C2"],
    ["promote", "C3", "--here"],
    ["promote", "C4"],
    ["promote", "C4"],
  ];
  const exits = await Promise.all(calls.map((args) => start(args)));
  expect([exits.slice(0, 14), exits.slice(14).sort()]).toEqual([Array(14).fill(0), [0, 2]]);

  const summaries = (await memory.list({ layer: ["core", "learnings"] })).memories.map(({ summary }) => summary);
  expect(summaries.sort()).toEqual([...topics.map((topic) => `${topic} notes`), proposed[2]].sort());
  const branches = git("for-each-ref", "--format=%(subject)", "refs/heads/memory").split("\n");
  expect(branches.sort()).toEqual([/yarn/, /Friday/, /结构化/].map((words) => expect.stringMatching(words)));
  const { candidates, warnings } = await memory.inbox();
  expect(candidates.map(({ candidate_id }) => candidate_id)).toEqual(["C5", "C6", "C7"]);
  expect([candidates.map(({ summary }) => summary).sort(), warnings]).toEqual([rules.toSorted(), []]);
  expect((await memory.search("always never", { layer: "evidence" })).hits).toHaveLength(3);
  expect((await memory.validate()).findings).toEqual([]);
  expect(existsSync(join(dir, `${PRIVATE}/memory-sidecar/indexes/hooks/failures.jsonl`))).toBe(false);
  expect(readdirSync(join(dir, PRIVATE))).toEqual(["memory-sidecar"]);
});

test("a paused writer keeps its lock; once it is killed, the next in line finishes its write at once", async () => {
  const { memory, child, tickets, read } = await interruptedWriter("SIGSTOP");
  // Only Linux tells a paused holder from a new process with its id.
  if (process.platform === "linux") utimesSync(tickets()[0], 0, 0);
  const waiting = memory.add(YARN);
  expect(await Promise.race([waiting, sleep(300, "waits")])).toBe("waits");

  child.kill("SIGKILL");
  expect(await withoutWaiting(waiting)).toMatchObject({ written: true });
  expect(read(".agent-memory/memories/learnings/ttl.md")).toContain("status: superseded");
  expect(await ids(memory)).toContainEqual(expect.stringMatching(/^sessions-expire/));
  expect(tickets()).toEqual([]);
});

test("a lock from another machine holds until it is no longer renewed, and an edit since the kill is kept", async () => {
  const { memory, child, tickets, writeMemories, read, git } = await interruptedWriter("SIGKILL");
  if (child.signalCode === null) await once(child, "exit");
  renameSync(tickets()[0], tickets()[0].replace(/\.lock\.\w+/, ".lock.elsewhere"));
  const edited = note({ id: "ttl" }, "Edited by hand.");
  writeMemories({ "learnings/ttl.md": edited });
  const waiting = ids(memory);
  expect(await Promise.race([waiting, sleep(300, "waits")])).toBe("waits");

  utimesSync(tickets()[0], 0, 0);
  expect(await withoutWaiting(waiting)).toEqual([expect.stringMatching(/^sessions-expire/)]);
  expect(read(".agent-memory/memories/learnings/ttl.md")).toBe(edited);
  expect(git("status", "--porcelain")).not.toContain(".tmp");
});

test.runIf(process.platform === "linux")("a dead holder's lock is void though a new process has its id", async () => {
  const { memory, child, tickets } = await interruptedWriter("SIGKILL");
  if (child.signalCode === null) await once(child, "exit");
  renameSync(tickets()[0], tickets()[0].replace(`.${child.pid}.`, `.${process.pid}.`));
  expect(await withoutWaiting(memory.add(YARN))).toMatchObject({ written: true });
});

test("two projects that set the user's settings at once keep both", async () => {
  const projects = await Promise.all([1, 2].map(() => project({}, { profile: "minimal" })));
  const env = { ...process.env, ...withFault({ dir: process.env.HOME, atPath: ".tmp", signal: "SIGSTOP" }) };
  const args = [CLI, "config", "set", "owner", "first", "--local"];
  const child = spawn(process.execPath, args, { cwd: projects[0].dir, env, stdio: "ignore" });
  onTestFinished(() => void child.kill("SIGKILL"));
  const settings = join(process.env.HOME, ".config/memrepo");
  const isWriting = () => existsSync(settings) && readdirSync(settings).some((name) => name.endsWith(".tmp"));
  await vi.waitUntil(isWriting, { timeout: 60_000 });

  const second = projects[1].memory.config("set", "owner", "second", { local: true });
  const resume = setInterval(() => child.kill("SIGCONT"), 200);
  expect((await Promise.all([once(child, "exit"), second]).finally(() => clearInterval(resume)))[0]).toEqual([0, null]);
  const owners = await Promise.all(projects.map(({ memory }) => memory.config("get", "owner")));
  expect(owners).toMatchObject([{ value: "first" }, { value: "second" }]);
});

test("exports, edits, briefs and tool hooks at once lose no change and no count", async () => {
  const made = await project({ "learnings/sql.md": note({ id: "sql", paths: '["db/**"]' }) }, { profile: "minimal" });
  const { start, memory, dir } = made;
  await propose(memory, YARN, LOGS);
  const targets = ["agents-md", "gemini-cli", "cursor"];
  const read = (session) =>
    start(
      ["hook"],
      JSON.stringify({
        hook_event_name: "PreToolUse",
        session_id: session,
        cwd: dir,
        tool_name: "Read",
        tool_input: { file_path: "db/1.sql" },
      }),
    );
  const exits = await Promise.all([
    ...targets.map((target) => start(["export", target])),
    start(["inbox", "edit", "C1", "--title", "Yarn"]),
    start(["inbox", "edit", "C1", "--path", "web/**"]),
    start(["inbox", "reject", "C2"]),
    start(["edit", "sql", "--why", "Migrations"]),
    start(["edit", "sql", "--tag", "schema"]),
    start(["check", "--brief"]),
    ...["a", "a", "b", "c"].map(read),
  ]);
  expect(exits).toEqual(Array(13).fill(0));
  expect(made.read(".agent-memory/memories/learnings/sql.md")).toMatch(/Migrations.*schema/s);
  expect(await memory.export({ check: true })).toMatchObject({ targets, stale: [] });
  expect((await memory.inbox()).candidates).toMatchObject([{ title: "Yarn", paths: ["web/**"] }]);
  expect((await memory.stats()).memories).toMatchObject([{ id: "sql", given: 3 }]);
});
