import { Memrepo } from "./memory.js";
import type { ConnectUserOptions, ConnectUserResult } from "./setup/connect/user-plugin.js";
import type { InitOptions, InitResult } from "./setup/scaffold/init.js";
import type { SetupOptions, SetupResult } from "./setup/setup.js";
import { findRoot } from "./store/root.js";
import { explainSystemError, MemrepoError } from "./text/errors.js";
import type { List } from "./text/list.js";
import { known } from "./text/options.js";

export type * from "./types.js";
export type { Memrepo, SetupOptions, SetupResult };
export { MemrepoError };

export interface OpenOptions {
  /** The root folder. Default: `MEMREPO_ROOT`, else the nearest root at or above `cwd`. */
  root?: string;
  /** Where to start looking. Default: the current folder. */
  cwd?: string;
  /** Hears of long work, such as a first index, and an empty message when it is over. */
  onProgress?: (message: string) => void;
}

/** Opens an existing memory root. */
export async function openMemory(options: OpenOptions = {}): Promise<Memrepo> {
  if (typeof options === "string")
    throw new MemrepoError(
      "invalid-option",
      `Give the folder as an option: openMemory({ root: ${JSON.stringify(options)} }).`,
    );
  const { root, cwd = process.cwd(), onProgress } = options;
  return explained(() => new Memrepo(findRoot(root, cwd), onProgress));
}

/** Makes a memory root, or completes one. It never overwrites a file. The folder may also be given as `root`. */
export async function initMemory(dir?: string | InitOptions, options: InitOptions = {}): Promise<InitResult> {
  const { init } = await import("./setup/scaffold/init.js");
  return explained(() => init(typeof dir === "object" ? dir : { ...options, root: dir ?? options.root }));
}

/** The whole start: makes the root if there is none, and connects the hosts that are named or found. */
export async function setupMemory(hosts?: List, options: SetupOptions = {}): Promise<SetupResult> {
  const { setup } = await import("./setup/setup.js");
  return explained(() => setup(hosts, known("setup", options)));
}

/** Registers this install as a plugin of the user's hosts, for every project. It needs no root. */
export async function connectUser(hosts: List, options: ConnectUserOptions = {}): Promise<ConnectUserResult> {
  const plugin = await import("./setup/connect/user-plugin.js");
  return explained(() => plugin.connectUser(hosts, known("connectUser", options)));
}

async function explained<Result>(step: () => Result | Promise<Result>): Promise<Result> {
  try {
    return await step();
  } catch (error) {
    throw explainSystemError(error);
  }
}
