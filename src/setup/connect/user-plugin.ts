import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { findHost } from "../../hosts/index.js";
import { AGENTS, type Agent } from "../../store/layout.js";
import { userConfigFile } from "../../store/settings/resolve.js";
import { writeWholeFile } from "../../store/write/whole-file.js";
import { MemrepoError, oneOf, systemCode } from "../../text/errors.js";
import { asList, type List } from "../../text/list.js";
import { packagePath, readPackageFile } from "../../text/package-files.js";
import { asAlias, toCommandLine, UNQUOTABLE } from "./commands.js";

export interface ConnectUserOptions {
  /** Undo the connection. */
  remove?: boolean;
  dryRun?: boolean;
}

export interface ConnectUserResult {
  /** For each host: the plugin's folder, the host's own commands that register it, and why that failed, if it did. */
  plugins: Array<{ host: Agent; folder: string; commands: string[]; failure?: string }>;
}

/** A host's own commands, without the program's name. */
interface Registry {
  program: string;
  env?: Record<string, string>;
  add(folder: string): string[][];
  remove: string[][];
}

function marketplace(program: string, install: string, uninstall: string): Registry {
  return {
    program,
    add: (folder) => [
      ["plugin", "marketplace", "add", folder],
      ["plugin", install, "memrepo@memrepo"],
    ],
    remove: [
      ["plugin", uninstall, "memrepo@memrepo"],
      ["plugin", "marketplace", "remove", "memrepo"],
    ],
  };
}

const REGISTRIES: Partial<Record<Agent, Registry>> = {
  "claude-code": marketplace("claude", "install", "uninstall"),
  codex: marketplace("codex", "add", "remove"),
  copilot: marketplace("copilot", "install", "uninstall"),
  "gemini-cli": {
    program: "gemini",
    // It would ask whether to trust the folder that memrepo has just written. This holds for the one command alone.
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    add: (folder) => [["extensions", "install", folder, "--consent"]],
    remove: [["extensions", "uninstall", "memrepo"]],
  },
};

/** Registers this install with each host as a plugin. Hosts differ in their events, so each gets a folder of its own. */
export function connectUser(hosts: List, { remove, dryRun }: ConnectUserOptions): ConnectUserResult {
  const chosen = asList(hosts).map((name) => {
    const host = oneOf("host", name, AGENTS);
    const registry = REGISTRIES[host];
    if (registry) return { host, registry };
    const advice = `In each project, run "memrepo connect ${host} --local".`;
    throw new MemrepoError("invalid-option", `--user cannot register a plugin with ${host}. ${advice}`);
  });
  if (chosen.length === 0)
    throw new MemrepoError("invalid-option", `Name a host: ${Object.keys(REGISTRIES).join(", ")}.`);
  const plugins = chosen.map(({ host, registry }) => {
    const folder = join(dirname(userConfigFile()), "plugins", host);
    const steps = remove ? registry.remove : registry.add(folder);
    const commands = steps.map((args) => [registry.program, ...args].join(" "));
    if (dryRun) return { host, folder, commands };
    // Hosts keep a copy, so an earlier one goes first. That fails where there is none, which is no fault.
    const wasThere = existsSync(folder);
    const removals = remove || wasThere ? registry.remove.map((args) => run(registry, args)) : [];
    let failure = remove && wasThere ? removals.find(Boolean) : undefined;
    rmSync(folder, { recursive: true, force: true });
    if (!remove) {
      writePlugin(host, folder);
      for (const args of steps) failure ??= run(registry, args);
    }
    return { host, folder, commands, ...(failure && { failure }) };
  });
  return { plugins };
}

/** Returns why it failed, if it did. It runs in the home folder, so that no project's settings take part. */
function run({ program, env }: Registry, args: string[]): string | undefined {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    cwd: homedir(),
    env: { ...process.env, ...env },
    input: "",
    timeout: 120_000,
  });
  if (systemCode(error) === "ENOENT") return `${program} is not on the PATH. Install it, and run this again.`;
  if (status === 0) return undefined;
  return `"${program} ${args.join(" ")}" failed: ${error?.message ?? `${stderr}${stdout}`.trim()}`;
}

function writePlugin(host: Agent, folder: string): void {
  const { name, version, description, bin } = JSON.parse(readPackageFile("package.json"));
  const program = packagePath(bin.memrepo).replaceAll("\\", "/");
  if (UNQUOTABLE.test(program))
    throw new MemrepoError("unsafe-root", `Install memrepo in a path without quotes, $ or %; it is in ${program}.`);
  const command = toCommandLine(asAlias(`MEMREPO_PLUGIN=1 node '${program}' hook`));
  const { events, handler, layout } = findHost(host).connection;
  const hooks = Object.entries(events).map(([event, { matcher, ...timeout }]) => {
    const hook = { ...handler, command, ...timeout };
    return [event, [layout === "flat" ? { ...hook, matcher } : { matcher, hooks: [hook] }]];
  });
  const manifest = { name, version, description };
  const files = {
    "hooks/hooks.json": { ...(layout === "flat" && { version: 1 }), hooks: Object.fromEntries(hooks) },
    "gemini-extension.json": manifest,
    ".claude-plugin/plugin.json": manifest,
    ".claude-plugin/marketplace.json": { name, owner: { name }, plugins: [{ ...manifest, source: "./" }] },
  };
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeWholeFile(join(folder, path), `${JSON.stringify(content, undefined, 2)}\n`);
  }
}
