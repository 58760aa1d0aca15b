import { DEFAULT_ROOT } from "../../store/layout.js";
import { projectPath, type Root } from "../../store/root.js";
import { MemrepoError } from "../../text/errors.js";

// Codex ties its approval to a hook's exact text, so a change here makes every user approve again.
// No shell variable appears, because some hosts fill those in themselves when they read their settings.

export const PROJECT_INSTALL = "node_modules/.bin/memrepo";
/** Codex starts hooks and servers in whichever subfolder it was started in. */
const GO_TO_TOP = 'cd "./$(git rev-parse --show-cdup 2>/dev/null)"';

export function hookCommand(root: Root): string {
  // `cat` reads any payload that is left and ends with 0. In Gemini CLI, "command not found" would block the prompt.
  return `sh -c '${launch(root, "hook", "")}; cat >/dev/null'`;
}

export function serverCommand(root: Root): { command: string; args: string[] } {
  return { command: "sh", args: ["-c", launch(root, "mcp", "exec ")] };
}

/** Tells what `connect` wrote from a command of the user's own. */
export function isOurCommand(command: unknown): boolean {
  return String(command).includes(`if [ -x ${PROJECT_INSTALL} ]`);
}

/** The root's path in the project, where memrepo would not find it by itself. */
export function unusualRoot(root: Root): string | undefined {
  const path = projectPath(root, "");
  if (/['"`$\\\p{Cc}]/u.test(path)) {
    throw new MemrepoError(
      "unsafe-root",
      `The root's path, ${path}, cannot be written into a command. Rename it without quotes, $ or backslashes.`,
    );
  }
  return path === DEFAULT_ROOT || path === "" ? undefined : path;
}

function launch(root: Root, name: string, prefix: string): string {
  const path = unusualRoot(root);
  const args = path ? `${name} --root "$(pwd)/${path}"` : name;
  return [
    GO_TO_TOP,
    `if [ -x ${PROJECT_INSTALL} ]; then ${prefix}${PROJECT_INSTALL} ${args}`,
    `elif command -v memrepo >/dev/null; then ${prefix}memrepo ${args}`,
    "fi",
  ].join("; ");
}
