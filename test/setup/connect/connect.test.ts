import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../../src/index.js";
import { connectedHosts } from "../../../src/setup/connect/commands.js";
import { readRoot } from "../../../src/store/root.js";
import { userConfigFile } from "../../../src/store/settings/resolve.js";
import { CLI, folder, project, tempDir } from "../../support/project.js";
import { ALL, snapshot } from "./support.js";

/** A PATH with these programs alone. */
function pathWith(...names) {
  const bin = tempDir();
  const find = (name) => execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim();
  for (const name of ["sh", "git", "cat", "node", ...names]) {
    symlinkSync(name === "memrepo" ? CLI : find(name), join(bin, name));
  }
  return bin;
}

test("the written hook finds an unusual root from a subfolder, and is quiet without memrepo", async () => {
  const { dir, git, read, write } = folder();
  git("init", "-q");
  const memory = await openMemory(await initMemory(join(dir, "docs/团队 memory")));
  await memory.add("Amounts are stored as integer cents, never floats.", { layer: "core" });
  await memory.connect("codex");
  write({ "src/a.ts": "" });
  const { command } = JSON.parse(read(".codex/hooks.json")).hooks.SessionStart[0].hooks[0];
  const server = (parseToml(read(".codex/config.toml")).mcp_servers as Record<string, { args: string[] }>).memrepo;
  const cwd = join(dir, "src");
  const fire = (args, PATH, fields) => {
    const input = JSON.stringify({ hook_event_name: "SessionStart", cwd, ...fields });
    return spawnSync("sh", args, { cwd, input, encoding: "utf8", env: { ...process.env, PATH } });
  };

  expect(read(".codex/hooks.json") + read(".codex/config.toml")).not.toContain(dir);
  expect(fire(["-c", command], pathWith("memrepo"), { session_id: "a" }).stdout).toContain("integer cents");
  const absent = fire(["-c", command], pathWith(), { prompt: "x".repeat(300_000) });
  expect([absent.status, absent.stdout, absent.stderr, absent.error]).toEqual([0, "", "", undefined]);
  expect(fire(server.args, pathWith(), {})).toMatchObject({ status: 0, stdout: "", stderr: "" });
  mkdirSync(join(dir, "node_modules/.bin"), { recursive: true });
  symlinkSync(CLI, join(dir, "node_modules/.bin/memrepo"));
  expect(fire(["-c", command], pathWith(), { session_id: "b" }).stdout).toContain("integer cents");
});

test("the command says what it turned on, what to trust, and that memrepo is not installed", async () => {
  const { run, read, root } = await project();
  const { stdout, stderr } = run(["connect", "gemini-cli", "codex"], { env: { PATH: pathWith() } });
  expect(stdout).toContain("memrepo config set capture.enabled false --local");
  expect(stdout).toContain("/hooks");
  expect(stderr).toContain("PATH");
  const { hooks } = JSON.parse(read(".gemini/settings.json"));
  expect(Object.keys(hooks)).toEqual([
    "SessionStart",
    "BeforeAgent",
    "BeforeTool",
    "AfterTool",
    "PreCompress",
    "AfterAgent",
    "SessionEnd",
  ]);
  expect(connectedHosts(await readRoot(root)).filter(({ connected }) => connected)).toEqual([
    { agent: "codex", connected: true, files: [".codex/hooks.json", ".codex/config.toml"] },
    { agent: "gemini-cli", connected: true, files: [".gemini/settings.json"] },
  ]);
});

test.each([
  [".gemini/settings.json", '{\n"a": }', ".gemini/settings.json:2: This is not valid JSON"],
  [".mcp.json/a", "", ".mcp.json: This is a folder"],
  [".mcp.json", "[]", "must be one JSON object"],
  [".claude/settings.json", '{"hooks":{"SessionEnd":{}}}', '"hooks.SessionEnd" must be an array'],
  [".codex/config.toml", "a = \n", ".codex/config.toml:1: This is not valid TOML"],
  [".codex/config.toml", "mcp_servers = {}\n", "cannot take one more table"],
  [".agent-memory/connections.json", "<<<<<<<", "is damaged"],
])("an unusable %s stops it before any write", async (path, text, message) => {
  const { dir, write, memory } = await project();
  write({ [path]: text });
  const before = snapshot(dir);
  await expect(memory.connect(ALL)).rejects.toThrow(message);
  expect(snapshot(dir)).toEqual(before);
});

test("--local shows nothing in git, leaves tracked files alone, and is undone", async () => {
  const { dir, git, read, write, commit, memory, run } = await project();
  write({ ".mcp.json": "{}\n" });
  commit();
  const before = snapshot(dir);
  const { capture, warnings } = await memory.connect(ALL, { local: true });
  expect(capture).toBe("turned-on");
  expect(warnings).toContainEqual(expect.stringContaining(".mcp.json is tracked"));
  expect(run(["connect", "claude-code", "--local"]).stdout).toMatch(
    /^Could not fully connect claude-code:\n {2}skipped \.mcp\.json/,
  );
  expect(read(".claude/settings.local.json")).toContain("memrepo hook");
  expect(git("status", "--porcelain")).toBe("");
  expect(await memory.config("get", "capture.enabled")).toMatchObject({ value: true, source: "user" });

  await memory.connect(ALL, { local: true, remove: true });
  expect(snapshot(dir)).toEqual(before);
  expect(read(".git/info/exclude")).not.toContain("memrepo connect");
  expect(existsSync(userConfigFile())).toBe(false);
});

test("files of a local connection can be committed once the team connects", async () => {
  const { git, memory } = await project();
  await memory.config("set", "capture.enabled", false, { local: true });
  expect((await memory.connect("cursor", { local: true })).capture).toBe("off");
  expect((await memory.connect("cursor")).capture).toBe("off");
  expect(git("status", "--porcelain", "-uall")).toContain("?? .cursor/hooks.json");
  await memory.connect("cursor", { local: true, remove: true });
  await memory.connect("cursor", { remove: true });
  expect(git("status", "--porcelain")).toBe("");
});

test("the pointer goes under the title, and never through a link", async () => {
  const { read, write, memory } = await project();
  write({ "AGENTS.md": "# Shop\n\nUse pnpm.\n", "CLAUDE.md": "Be brief.\n" });
  const result = await memory.connect("agents-md");
  expect(read("AGENTS.md")).toMatch(/^# Shop\n\n<!-- memrepo:begin -->\n.*memrepo load.*-->\n\nUse pnpm\.\n$/s);
  expect(result.warnings).toContainEqual(expect.stringContaining("@AGENTS.md"));
  expect(result.capture).toBeUndefined();

  const linked = await project();
  linked.write({ "CLAUDE.md": "Be brief.\n" });
  symlinkSync("CLAUDE.md", join(linked.dir, "AGENTS.md"));
  await expect(linked.memory.connect("agents-md")).rejects.toThrow("symbolic link");
});
