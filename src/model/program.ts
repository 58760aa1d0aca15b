import { spawn } from "node:child_process";
import { accessSync, constants, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { locateGit } from "../store/git/locate.js";
import { systemCode } from "../text/errors.js";
import { LIMITS } from "../text/limits.js";
import { isInside } from "../text/paths.js";
import { ModelError, timedOut } from "./request.js";

export interface Program {
  file: string;
  /** The PATH that it gets, since a script looks up its interpreter there. */
  path: string;
}

export interface Run {
  args: string[];
  input: string;
  cwd: string;
  env?: NodeJS.ProcessEnv;
  timeoutMs: number;
}

export interface Exit {
  hasSucceeded: boolean;
  stdout: string;
  stderr: string;
}

/** Finds a command outside the project: `npx` and `npm run` put the project's own programs first on the PATH. */
export function findProgram(command: string, project: string | undefined): Program | undefined {
  // Some people keep their home folder in git, and their own programs are inside it.
  const projects = [project, locateGit(process.cwd())?.workTree].flatMap((folder) =>
    folder === undefined || isInside(folder, homedir()) ? [] : folder,
  );
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isOutside(projects, folder));
  const name = process.platform === "win32" ? `${command}.exe` : command;
  const file = (isAbsolute(command) ? [command] : folders.map((folder) => join(folder, name))).find(isExecutable);
  return file ? { file, path: folders.join(delimiter) } : undefined;
}

function isOutside(projects: readonly string[], folder: string): boolean {
  try {
    const forms = [folder, realpathSync(folder)];
    return isAbsolute(folder) && !projects.some((project) => forms.some((form) => isInside(project, form)));
  } catch {
    return false;
  }
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Runs it without a shell. MEMREPO_CHILD tells our own hooks to leave its session alone. */
export function runProgram({ file, path }: Program, { args, input, cwd, env: own, timeoutMs }: Run): Promise<Exit> {
  const env = { ...process.env, ...own, PATH: path, PWD: cwd, MEMREPO_CHILD: "1", MEMREPO_MODEL_API_KEY: undefined };
  return new Promise((resolve, reject) => {
    const child = spawn(file, args, { cwd, env, windowsHide: true });
    const output = { stdout: "", stderr: "" };
    const abandon = (error: ModelError): void => {
      clearTimeout(timer);
      // A launcher script can pass SIGTERM on to the real client, but not SIGKILL.
      child.kill();
      setTimeout(() => child.kill("SIGKILL"), 1000).unref();
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
      reject(error);
    };
    const timer = setTimeout(() => abandon(timedOut(basename(file), timeoutMs)), timeoutMs);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
        if (output[name].length > LIMITS.replyBytes) abandon(new ModelError("its reply is too long"));
      });
    }
    child.on("error", (error) => abandon(new ModelError(`${file} cannot be started: ${systemCode(error)}`)));
    child.on("close", (code) => {
      clearTimeout(timer);
      resolve({ hasSucceeded: code === 0, ...output });
    });
    // A client that stops before it has read everything says why in its own output.
    child.stdin.on("error", () => undefined).end(input);
  });
}
