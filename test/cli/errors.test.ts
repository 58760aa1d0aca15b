import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, test } from "vitest";
import { folder, NODE_CLI, note, project } from "../support/project.js";

const { run, json, git, dir } = await project({ "learnings/a.md": note({ id: "a" }, "red \u001b[31m") });

test.each([
  [["serch", "x"], /unknown command 'serch'.*Did you mean search/],
  [["load", "--rng", "1"], /unknown option '--rng'.*--ring/],
  [["load", "--ring", "7"], /from 0 to 3/],
  [["load", "--budget", "lots"], /takes a number/],
  [["load", "--agent", "claude"], /use one of: claude-code/],
  [["add", " "], /no text to add/],
  [["add", "Use tabs.", "--layer", "cor"], /use one of: core/],
  [["add", "Use tabs.", "--path", "../x"], /outside the project/],
  [["show", "b"], /No memory has the id "b"/],
  [["promote", "C9"], /no candidate "C9"/],
  [["capture", "missing.jsonl"], /missing\.jsonl/],
  [["config", "get", "nope"], /no setting "nope"/],
  [["list", "--root", "nowhere"], /does not exist.*memrepo init/],
])("%j gives one clear line and exit 2", (args, message) => {
  const { status, stdout, stderr } = run(args);
  expect([status, stdout, stderr.trimEnd().split("\n")]).toEqual([2, "", [expect.stringMatching(message)]]);
  expect(git("status", "--porcelain")).toBe("");
});

test("under --json an error is an object on stdout", () => {
  expect(folder().json(["list"])).toEqual({
    exit: 2,
    error: { code: "no-root", message: expect.stringContaining("memrepo init") },
  });
  expect(json(["list", "--nope"]).error.code).toBe("usage");
});

test("an escape sequence in a memory does not reach the terminal", () => {
  expect(run(["show", "a"]).stdout).toContain("red \\u001b[31m");
  expect(json(["show", "a"]).body).toBe("red \u001b[31m");
});

test.each([
  [["add", "--help"], 0],
  [["--version"], 0],
  [["serch"], 2],
  [[], 2],
])("case 120: %j ends with %i, and does not crash, when nobody reads its output", async (args, status) => {
  const child = spawn(process.execPath, [...NODE_CLI, ...args], { cwd: dir });
  child.stdout.destroy();
  child.stderr.destroy();
  expect((await once(child, "exit"))[0]).toBe(status);
});

test("--help lists twelve commands, and says how to list the rest", () => {
  const listed = (text) => text.match(/^ {2}[a-z]+(?= {2})/gm).map((name) => name.trim());
  const { stdout } = run(["--help"]);
  expect(listed(stdout)).toHaveLength(12);
  expect(stdout).toContain('"memrepo help --all"');
  expect(listed(run(["help", "--all"]).stdout)).toEqual(expect.arrayContaining([...listed(stdout), "eject", "hook"]));
});
