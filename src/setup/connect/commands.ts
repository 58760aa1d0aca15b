import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { HOSTS } from "../../hosts/index.js";
import { type Agent, DEFAULT_ROOT } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { locateInside, readIfPresent } from "../../text/paths.js";

// Codex ties its approval to a hook's exact text, so a change here makes every user approve again.
// No shell variable appears, because some hosts fill those in themselves when they read their settings.

const PROJECT_INSTALL = "node_modules/.bin/memrepo";
const ALIAS = "alias.memrepo=!exec 2>/dev/null";
/** What one of the shells would read in its own way, even between quotes. */
export const UNQUOTABLE = /['"`$%“”„\\\p{Cc}]/u;
/** Codex starts servers in whichever subfolder it was started in. */
const GO_TO_TOP = 'cd "./$(git rev-parse --show-cdup 2>/dev/null)"';

/** One line that sh, PowerShell and cmd all read alike: git runs an alias in its own sh, from the top of the work tree. */
export function toCommandLine(gitArguments: string[]): string {
  return `git ${gitArguments.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}`;
}

/** It reads any payload that is left and ends with 0. A failure would block a prompt or a tool call in some hosts. */
export function asAlias(script: string): string[] {
  return ["-c", `${ALIAS} 3<&0; ${script}; cat >/dev/null`, "memrepo"];
}

/**
 * Tries the project's install, the PATH, and the main checkout's install; `hook` fails only where it is missing.
 * It calls no script in the project, since a branch could change that behind a command that the user has approved.
 */
export function hookArguments(root: Root): string[] {
  const path = unusualRoot(root);
  const args = path ? `hook --root '${path}'` : "hook";
  // Linked worktrees and submodules keep their git folders in the main one. `cd -` goes there with no `$`.
  const gitFolder = "git rev-parse --git-common-dir | sed 's,/[.]git/.*,/.git,'";
  const inMain = `${gitFolder} | (read -r OLDPWD && cd - >&2 && ../${PROJECT_INSTALL} ${args} <&3)`;
  return asAlias(`${PROJECT_INSTALL} ${args} || memrepo ${args} || ${inMain}`);
}

export function serverCommand(root: Root): { command: string; args: string[] } {
  return { command: "sh", args: ["-c", launchServer(root)] };
}

/** Tells what `connect` wrote from a command of the user's own. */
export function isOurCommand(command: unknown): boolean {
  // The second is in the server's command, and in the hooks of earlier releases.
  return [ALIAS, `if [ -x ${PROJECT_INSTALL} ]`].some((mark) => String(command).includes(mark));
}

/** The root's path in the project, where memrepo would not find it by itself. */
export function unusualRoot(root: Root): string | undefined {
  const path = projectPath(root, "");
  if (UNQUOTABLE.test(path)) {
    throw new MemrepoError(
      "unsafe-root",
      `The root's path, ${path}, cannot be written into a command. Rename it without quotes, $, % or backslashes.`,
    );
  }
  return path === DEFAULT_ROOT || path === "" ? undefined : path;
}

function launchServer(root: Root): string {
  const path = unusualRoot(root);
  const args = path ? `mcp --root "$(pwd)/${path}"` : "mcp";
  return [
    GO_TO_TOP,
    `if [ -x ${PROJECT_INSTALL} ]; then exec ${PROJECT_INSTALL} ${args}`,
    `elif command -v memrepo >/dev/null; then exec memrepo ${args}`,
    "fi",
  ].join("; ");
}

/** Whether the hook command would find memrepo. */
export function isInstalled({ project, mainProject }: Root): boolean {
  // A package runner puts its own copy on the PATH, which no agent will see.
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => !/[\\/]_npx[\\/]/.test(folder));
  const installs = [project, mainProject].map((folder) => join(folder, PROJECT_INSTALL));
  return [...installs, ...folders.map((folder) => join(folder, "memrepo"))].some(existsSync);
}

export const NOT_INSTALLED =
  "memrepo is neither on the PATH nor in node_modules/.bin. Agents get no memory until it is.";

export interface HostConnection {
  agent: Agent;
  connected: boolean;
  /** The host's settings files that call memrepo, relative to the project. */
  files: string[];
}

/** Which hosts' project settings run memrepo's hook. It parses nothing, so it is cheap. */
export function connectedHosts(root: Root): HostConnection[] {
  return HOSTS.toReversed().map(({ agent, connection: { hooksFile, localHooksFile, mcpFile } }) => {
    const hooks = [hooksFile, localHooksFile ?? hooksFile].filter((path) => mentions(root, path, "memrepo hook"));
    const servers = hooks.length > 0 && mcpFile && mentions(root, mcpFile, "memrepo") ? [mcpFile] : [];
    return { agent, connected: hooks.length > 0, files: [...new Set([...hooks, ...servers])] };
  });
}

function mentions(root: Root, path: string, words: string): boolean {
  const file = locateInside(root.project, path);
  if (!file || !existsSync(file) || !statSync(file).isFile() || statSync(file).size > LIMITS.anyFileBytes) return false;
  // Without its zeros, UTF-16 reads as ASCII.
  return String(readIfPresent(file)).replaceAll("\0", "").includes(words);
}
