import { MemrepoError, systemCode } from "../../text/errors.js";

/** A clone may hold a blob of any size. */
const MOST_OUTPUT_BYTES = 512 * 1024 * 1024;

export interface GitOptions {
  input?: string | Buffer;
  env?: Record<string, string>;
}

// Git sets these for its hooks. Inherited, they would point our commands at the wrong index or folder.
const HOOK_VARIABLES = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/**
 * Runs git's local plumbing, which needs binary input and output and must not wait.
 * Commands that talk to a remote go through simple-git.
 */
export function gitBytes(cwd: string, args: readonly string[], { input, env }: GitOptions = {}): Buffer {
  // Loaded on first use: a search seldom needs git, and this module would add a tenth to its time.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const result = spawnSync("git", args, {
    cwd,
    input,
    env: { ...process.env, ...HOOK_VARIABLES, GIT_OPTIONAL_LOCKS: "0", GIT_LITERAL_PATHSPECS: "1", ...env },
    maxBuffer: MOST_OUTPUT_BYTES,
    windowsHide: true,
  });
  if (systemCode(result.error) === "ENOENT") {
    throw new MemrepoError("git-missing", "This needs git, which is not on the PATH. Install git and try again.");
  }
  if (systemCode(result.error) === "ENOBUFS")
    throw new MemrepoError(
      "git-failed",
      `git ${args[0]} gave more than the limit of 512 MiB. Look for a huge file among those it read.`,
    );
  if (result.status === 0) return result.stdout;
  const cause = result.stderr?.toString().trim() || result.error?.message || `exit ${result.status}`;
  throw new MemrepoError("git-failed", `git ${args[0]} failed: ${cause}`);
}

/** The output as text, without its final line end. */
export function git(cwd: string, args: readonly string[], options?: GitOptions): string {
  return gitBytes(cwd, args, options).toString().replace(/\n$/, "");
}

/** For questions that git answers with "no" by failing. */
export function tryGit(cwd: string, args: readonly string[], options?: GitOptions): string | undefined {
  try {
    return git(cwd, args, options);
  } catch (error) {
    if (error instanceof MemrepoError && error.code === "git-failed") return undefined;
    throw error;
  }
}

/** The records of a command that was given `-z`. */
export function gitRecords(cwd: string, args: readonly string[], options?: GitOptions): string[] {
  return gitBytes(cwd, args, options).toString().split("\0").slice(0, -1);
}
