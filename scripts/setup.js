// Makes a checkout ready to use: installs what the lock file lists, if need be, and builds.
// Plain JavaScript without packages, because it runs before any install. Stdout stays empty for `npm pack`.
import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { undoLinkToTemporaryClone } from "./global-git-install.js";

const checkout = fileURLToPath(new URL("..", import.meta.url));

// npm hands its own flags down to scripts. These would send our install elsewhere, or make it do nothing.
const CALLER_FLAGS = /^npm_config_(?:global|location|dry_run|package_lock|package_lock_only|workspaces?)$/i;

function readJson(path) {
  return JSON.parse(readFileSync(join(checkout, path), "utf8"));
}

function needsInstall() {
  // A linked node_modules belongs to another checkout, and `npm ci` would empty it.
  if (lstatSync(join(checkout, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) return false;
  return Object.entries(readJson("package-lock.json").packages).some(([folder, { version, optional }]) => {
    if (folder === "") return false;
    const manifest = join(folder, "package.json");
    return existsSync(join(checkout, manifest)) ? readJson(manifest).version !== version : !optional;
  });
}

function runNpm(args) {
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !CALLER_FLAGS.test(name)));
  const command = `npm ${args}`;
  // Through a shell, because npm is a batch file on Windows.
  const { status, stdout, stderr, error } = spawnSync(command, { cwd: checkout, env, shell: true, encoding: "utf8" });
  if (status === 0) return;
  process.stderr.write(`${error?.message ?? stdout + stderr}\nSetup stopped: "${command}" failed in ${checkout}\n`);
  process.exit(1);
}

if (needsInstall()) {
  process.stderr.write("Installing the development dependencies…\n");
  runNpm("ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund");
}
runNpm("run build");
undoLinkToTemporaryClone(checkout, readJson("package.json").name);
