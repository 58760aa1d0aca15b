import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { CLI, folder, tempDir } from "../support/project.js";

/** All that is on a client's PATH, so that it finds no agent and no memrepo that the machine may have. */
const TOOLS = ["sh", "bash", "env", "git", "cat", "sed", "uname", "touch"];
/** A client reads these whatever its HOME is. */
const MACHINE_SETTINGS = ["/etc/claude-code", "/etc/codex", "/etc/gemini-cli", "/etc/opencode", "/etc/github-copilot"];
const HANG_MS = 90_000;

function assertIsolated() {
  // Unlike os.networkInterfaces(), this also lists the interfaces that are down.
  const interfaces = readFileSync("/proc/self/net/dev", "utf8").match(/[^\s:]+(?=:)/g) ?? [];
  if (interfaces.join() !== "lo") {
    throw new Error(
      `A client starts only where "lo" is the sole interface; found ${interfaces.join(", ")}. Use "npm run test:clients".`,
    );
  }
  const settings = MACHINE_SETTINGS.find((path) => existsSync(path));
  if (settings)
    throw new Error(`A client would read ${settings}. Run this suite in a container that has no such folder.`);
}

function toolFolder(commands) {
  const bin = tempDir();
  symlinkSync(process.execPath, join(bin, "node"));
  for (const tool of TOOLS) {
    const found = ["/usr/bin", "/bin"].map((dir) => join(dir, tool)).find((path) => existsSync(path));
    if (found === undefined) throw new Error(`This suite needs "${tool}" in /usr/bin or /bin.`);
    symlinkSync(found, join(bin, tool));
  }
  for (const [name, words] of Object.entries(commands)) {
    const quoted = words.map((word) => JSON.stringify(word)).join(" ");
    writeFileSync(join(bin, name), `#!/bin/sh\nexec ${quoted} "$@"\n`, { mode: 0o755 });
  }
  return bin;
}

/** A new user: an empty HOME, and nothing of the caller's environment. */
export function sandbox(cwd, { withMemrepo = true, commands = {} } = {}) {
  const home = folder();
  const bin = toolFolder({ ...commands, ...(withMemrepo && { memrepo: ["node", CLI] }) });
  const base = {
    HOME: home.dir,
    PATH: bin,
    SHELL: join(bin, "sh"),
    TMPDIR: tempDir(),
    LANG: "C.UTF-8",
    GIT_CONFIG_NOSYSTEM: "1",
  };

  async function run([program, ...args], env = {}) {
    assertIsolated();
    const child = spawn(program, args, {
      cwd,
      env: { ...base, ...env },
      stdio: ["ignore", "pipe", "pipe"],
      timeout: HANG_MS,
    });
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    if (status !== 0) throw new Error(`${[program, ...args].join(" ")} ended with ${status}:\n${stdout}\n${stderr}`);
    return { stdout, stderr };
  }

  return { home, run, memrepo: async (...args) => (await run([process.execPath, CLI, ...args])).stdout };
}
