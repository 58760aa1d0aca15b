import { spawnSync } from "node:child_process";
import { cpSync, existsSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, tempDir } from "./support/project.js";

/** A checkout with the real setup script, and a build that needs no package. */
function checkout({ dir = tempDir(), build = "echo built", packages = {} } = {}) {
  const base = folder(dir);
  base.write({
    "package.json": JSON.stringify({ name: "memrepo", type: "module", scripts: { build } }),
    "package-lock.json": JSON.stringify({ lockfileVersion: 3, packages }),
  });
  cpSync("scripts", join(dir, "scripts"), { recursive: true });
  const setup = (env = {}) =>
    spawnSync(process.execPath, [join(dir, "scripts/setup.js")], {
      encoding: "utf8",
      env: { ...process.env, npm_config_offline: "true", ...env },
    });
  return { ...base, setup };
}

test("a failed build is shown on stderr, and stdout stays empty", () => {
  const { status, stdout, stderr } = checkout({ build: "echo broken build && exit 3" }).setup();
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^broken build$/m);
});

test("a linked node_modules is never reinstalled", () => {
  const shared = folder();
  shared.write({ "old/package.json": '{ "version": "1.0.0" }' });
  const { dir, setup } = checkout({ packages: { "node_modules/old": { version: "2.0.0" } } });
  symlinkSync(shared.dir, join(dir, "node_modules"));
  expect(setup()).toMatchObject({ status: 0, stdout: "", stderr: "" });
  expect(existsSync(join(shared.dir, "old"))).toBe(true);
});

test.each([
  { path: "_cacache/tmp/git-cloneAbC123", staysLinked: false },
  { path: "projects/memrepo", staysLinked: true },
])("a global link to $path stays: $staysLinked", ({ path, staysLinked }) => {
  const { dir, setup, write } = checkout({ dir: join(tempDir(), path) });
  write({ "node_modules/@ast-grep/napi/index.js": "" });
  const prefix = tempDir();
  const installed = join(prefix, "lib/node_modules/memrepo");
  mkdirSync(join(installed, ".."), { recursive: true });
  symlinkSync(dir, installed);
  expect(setup({ npm_config_global: "true", npm_config_global_prefix: prefix }).status).toBe(0);
  expect(lstatSync(installed).isSymbolicLink()).toBe(staysLinked);
  expect(existsSync(join(dir, "dist/node_modules/@ast-grep/napi/index.js"))).toBe(!staysLinked);
});
