import { spawnSync } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { initMemory } from "../../../src/index.js";
import { folder, note } from "../../support/project.js";
import { snapshot } from "./support.js";

function newUser() {
  const [project, home, bin] = [folder(), folder(), folder()];
  bin.write({ claude: '#!/bin/sh\necho "$@" >> "$HOME/calls"\n' });
  chmodSync(join(bin.dir, "claude"), 0o755);
  const env = { HOME: home.dir, XDG_CONFIG_HOME: "", PATH: bin.dir };
  return { project, home, env, connect: (...args) => project.run(["connect", "--user", ...args], { env }) };
}

test("--user brings the user's root to a project that has none, writes nothing there, and is undone", async () => {
  const { project, home, env, connect } = newUser();
  expect(connect("claude-code", "--dry-run").stdout).toContain("claude plugin install memrepo@memrepo");
  expect(snapshot(home.dir)).toEqual({});
  expect(connect("claude-code").status).toBe(0);
  expect(home.read("calls")).toContain("plugin install memrepo@memrepo");

  await initMemory(join(home.dir, ".agent-memory"));
  home.write({ ".agent-memory/memories/core/a.md": note({ id: "a", layer: "core", summary: "Answer briefly." }) });
  const { hooks } = JSON.parse(home.read(".config/memrepo/plugins/claude-code/hooks/hooks.json"));
  const { stdout } = spawnSync("/bin/sh", ["-c", hooks.SessionStart[0].hooks[0].command], {
    cwd: project.dir,
    env: { ...env, PATH: `${dirname(process.execPath)}:/usr/bin:/bin` },
    input: JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: project.dir }),
  });
  expect(String(stdout)).toContain("Answer briefly.");
  expect(snapshot(project.dir)).toEqual({});

  expect(connect("claude-code", "--remove").status).toBe(0);
  expect(home.read("calls")).toContain("plugin uninstall memrepo@memrepo");
  expect(readdirSync(join(home.dir, ".config/memrepo/plugins"))).toEqual([]);
});

test("--user says when a host is missing or takes no plugin", () => {
  const { connect } = newUser();
  expect(connect("codex")).toMatchObject({ status: 1, stdout: expect.stringContaining("codex is not on the PATH") });
  expect(connect("cursor")).toMatchObject({ status: 2, stderr: expect.stringContaining("connect cursor --local") });
});
