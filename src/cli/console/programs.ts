import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { setTimeout } from "node:timers/promises";
import { MemrepoError } from "../../index.js";
import { findProgram, type Program } from "../../model/clients.js";
import { ModelError } from "../../model/request.js";
import { expandHome } from "../../store/settings/resolve.js";

const QUOTED = /"([^"]*)"|'([^']*)'/g;
const WORD = new RegExp(`(?:${QUOTED.source}|\\S)+`, "g");
/** Some openers stay until the window closes. One that has not failed by now has worked. */
const OPENER_PATIENCE_MS = 1000;

/** Runs the user's editor, with no shell. `file` is absolute, so it cannot pass for an option. */
export async function runEditor(file: string, root: string): Promise<boolean> {
  const setting = process.env.VISUAL?.trim() || process.env.EDITOR?.trim();
  const [command, ...args] = setting ? splitWords(setting) : [];
  const candidates = command === undefined ? ["editor", "nano", "vi", "notepad"] : [command];
  const program = candidates.map((name) => lookUp(name, root)).find((found) => found !== undefined);
  if (!program) {
    const cause =
      command === undefined ? "No editor was found" : `The editor "${command}" was not found outside the project`;
    throw new MemrepoError("no-editor", `${cause}. Set VISUAL or EDITOR to its name or full path.`);
  }
  return succeeds(
    spawn(program.file, [...args, file], { stdio: "inherit", env: { ...process.env, PATH: program.path } }),
  );
}

export async function openFolder(folder: string, root: string): Promise<boolean> {
  const { platform, env } = process;
  const name = platform === "darwin" ? "open" : platform === "win32" ? "explorer" : "xdg-open";
  const program = name === "xdg-open" && !env.DISPLAY && !env.WAYLAND_DISPLAY ? undefined : lookUp(name, root);
  if (!program) return false;
  const child = spawn(program.file, [folder], { stdio: "ignore", detached: true, env: { ...env, PATH: program.path } });
  child.unref();
  // Explorer exits with 1 even when it has opened the folder.
  return (await Promise.race([succeeds(child), setTimeout(OPENER_PATIENCE_MS, true)])) || platform === "win32";
}

function splitWords(setting: string): string[] {
  if (isAbsolute(setting) && existsSync(setting)) return [setting];
  return (setting.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

function lookUp(command: string, root: string): Program | undefined {
  try {
    return findProgram(isAbsolute(command) ? command : expandHome(command).replace(/\.exe$/i, ""), root);
  } catch (error) {
    if (error instanceof ModelError) return undefined;
    throw error;
  }
}

function succeeds(child: ChildProcess): Promise<boolean> {
  return new Promise((resolve) => child.on("error", () => resolve(false)).on("exit", (code) => resolve(code === 0)));
}
