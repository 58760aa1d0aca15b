import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { initMemory, openMemory } from "../../../src/index.js";
import { folder, tempDir } from "../../support/project.js";

test("the hook finds a project's install from a subfolder, a linked worktree and a submodule, and is silent without one", async () => {
  const [project, library, linked] = [folder(), folder(), join(tempDir(), "linked tree")];
  for (const each of [project, library]) {
    each.git("init", "-q");
    each.write({ "src/a.txt": "a" });
    each.commit("Start");
  }
  project.git("worktree", "add", "-qb", "linked", linked);
  project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.dir, "vendor/library");
  await initMemory(join(project.dir, ".agent-memory"));
  await (await openMemory({ cwd: project.dir })).connect("codex");
  const { command } = JSON.parse(project.read(".codex/hooks.json")).hooks.Stop[0].hooks[0];
  // PowerShell and cmd would each read one of these in their own way.
  expect(command).toMatch(/^git -c "[^"$`%\\]+" memrepo$/);

  const places = [join(project.dir, "src"), linked, join(project.dir, "vendor/library/src")];
  const answers = () =>
    places.map((cwd) => {
      const ran = spawnSync("sh", ["-c", command], { cwd, input: "payload", env: { PATH: "/usr/bin:/bin" } });
      return `${ran.status} ${ran.stdout}${ran.stderr}`;
    });
  expect(answers()).toEqual(["0 ", "0 ", "0 "]);
  project.write({ "node_modules/.bin/memrepo": "#!/bin/sh\ncat\n" });
  chmodSync(join(project.dir, "node_modules/.bin/memrepo"), 0o755);
  expect(answers()).toEqual(["0 payload", "0 payload", "0 payload"]);
});
