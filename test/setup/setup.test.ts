import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, test, vi } from "vitest";
import { setupMemory } from "../../src/index.js";
import { folder, tempDir } from "../support/project.js";

/** A PATH with git and these programs alone, so that the machine's own agents are not found. */
function pathWith(...programs) {
  const bin = folder();
  symlinkSync(GIT, join(bin.dir, "git"));
  for (const name of programs) {
    bin.write({ [name]: "#!/bin/sh\nexit 1\n" });
    chmodSync(join(bin.dir, name), 0o755);
  }
  vi.stubEnv("PATH", bin.dir);
}

const GIT = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();

function repository(files = {}) {
  const made = folder();
  made.git("init", "-q");
  made.write(files);
  made.commit();
  return made;
}

beforeEach(() => pathWith("memrepo"));

test("connects the hosts that the project or the PATH shows, and changes no file of the team's", () => {
  pathWith("memrepo", "codex");
  const { json, git } = repository({ "CLAUDE.md": "Use pnpm.\n", "api/AGENTS.md": "Use pytest.\n" });
  const result = json(["setup"]);
  expect(result).toMatchObject({ exit: 0, hosts: ["claude-code", "codex"], warnings: [] });
  expect(result.instructionFiles.toSorted()).toEqual(["CLAUDE.md", "api/AGENTS.md"]);
  const changes = git("status", "--porcelain", "--untracked-files=all").split("\n");
  expect(changes.toSorted()).toEqual(result.files.map(({ path }) => `?? ${path}`).toSorted());
  expect(json(["validate"])).toMatchObject({ ok: true, findings: [] });
});

test("one host takes at most 22 files, and a dry run names the same ones and writes none", async () => {
  const { dir, git } = repository();
  const planned = await setupMemory(["claude-code"], { cwd: dir, dryRun: true });
  expect([planned.written, git("status", "--porcelain", "--ignored")]).toEqual([false, ""]);
  const { files } = await setupMemory(["claude-code"], { cwd: dir });
  expect(files).toEqual(planned.files);
  expect(files.length).toBeLessThanOrEqual(22);
});

test("with no host it makes the root and says how to name one", () => {
  const { run, dir } = repository();
  const { stdout, status } = run(["setup"]);
  expect([status, existsSync(join(dir, ".agent-memory/config.yaml"))]).toEqual([0, true]);
  expect(stdout).toContain("No agent host was found. Name yours: memrepo setup <claude-code|");
});

test("a misspelt host is refused before anything is written", () => {
  const { json, git } = repository();
  expect(json(["setup", "claude-cod"])).toMatchObject({
    exit: 2,
    error: { message: expect.stringContaining("claude-code") },
  });
  expect(git("status", "--porcelain")).toBe("");
});

test("a second run mends what is connected, and only names a host that the team left out", async () => {
  const { dir, read, write, commit, git } = repository({ "GEMINI.md": "Use pnpm.\n" });
  await setupMemory(["claude-code"], { cwd: dir });
  commit();
  const settings = JSON.parse(read(".claude/settings.json"));
  delete settings.hooks.SubagentStart;
  write({ ".claude/settings.json": `${JSON.stringify(settings, undefined, 2)}\n` });
  const again = await setupMemory(undefined, { cwd: dir });
  expect(again).toMatchObject({ hosts: ["claude-code"], otherHosts: ["gemini-cli"] });
  expect(git("status", "--porcelain")).toBe(" M .claude/settings.json");
  expect(read(".claude/settings.json")).toContain("SubagentStart");
  expect((await setupMemory(undefined, { cwd: dir })).files).toEqual([]);
});

test("a host that one user connected for themselves is not connected for the team", async () => {
  const { dir, run, commit, git } = repository({ "CLAUDE.md": "Use pnpm.\n" });
  run(["init"]);
  commit();
  run(["connect", "claude-code", "--local"]);
  expect((await setupMemory(undefined, { cwd: dir })).hosts).toEqual(["claude-code"]);
  expect(git("status", "--porcelain")).toBe("");
});

test("it counts this project's past sessions, and its sentence for the agent captures them", async () => {
  const { dir } = repository();
  const home = folder(tempDir());
  const turn = { type: "user", cwd: dir, sessionId: "a", message: { role: "user", content: "Hello" } };
  home.write({ [`projects/${dir.replace(/[^a-zA-Z\d]/g, "-")}/a.jsonl`]: `${JSON.stringify(turn)}\n` });
  vi.stubEnv("CLAUDE_CONFIG_DIR", home.dir);
  const { sessions, prompt } = await setupMemory(["codex"], { cwd: dir });
  expect(sessions).toEqual([{ host: "claude-code", count: 1 }]);
  expect(prompt).toContain('"brief" with "from": ["claude-code"]');
});
