import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { MemrepoError } from "../text/errors.js";
import { realPath, resolveInside } from "../text/paths.js";
import { locateGit } from "./git/locate.js";
import { CONFIG_FILE, DEFAULT_ROOT, INDEX_FILE, MEMORIES } from "./layout.js";

/** The real path of the root: the given folder, else `MEMREPO_ROOT`, else the nearest one at or above `cwd`. */
export function findRoot(given: string | undefined, cwd: string): string {
  const named = given ?? (process.env.MEMREPO_ROOT || undefined);
  if (named !== undefined) return checkNamedRoot(resolve(cwd, named), given === undefined ? "MEMREPO_ROOT" : "--root");

  const start = realpathSync.native(cwd);
  const top = locateGit(start)?.workTree;
  const home = realPath(homedir());
  for (let folder = start; ; folder = dirname(folder)) {
    // The root in the home folder is the user's own, not that of every project below it.
    if (folder === home && folder !== start) break;
    if (isFolder(join(folder, DEFAULT_ROOT))) return resolveInside(top ?? folder, join(folder, DEFAULT_ROOT));
    if (existsSync(join(folder, INDEX_FILE))) return folder;
    if (folder === top || folder === dirname(folder)) break;
  }
  throw new MemrepoError(
    "no-root",
    `No memory root in ${start} or above it in this project. Run "memrepo setup" or "memrepo init" to make one, or name one with --root.`,
  );
}

/** As `findRoot`, but undefined where there is none. */
export function findExistingRoot(given: string | undefined, cwd: string): string | undefined {
  try {
    return findRoot(given, cwd);
  } catch (error) {
    if (error instanceof MemrepoError && error.code === "no-root") return undefined;
    throw error;
  }
}

function checkNamedRoot(folder: string, origin: string): string {
  if (isFolder(join(folder, MEMORIES))) return realpathSync.native(folder);
  if (isFolder(join(folder, DEFAULT_ROOT))) return resolveInside(folder, DEFAULT_ROOT);
  if (existsSync(join(folder, CONFIG_FILE))) return realpathSync.native(folder);
  const cause = existsSync(folder) ? `has no ${MEMORIES}/ folder` : "does not exist";
  throw new MemrepoError(
    "no-root",
    `${folder} (from ${origin}) ${cause}. Check the path, or make a root there with "memrepo init <folder>".`,
  );
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}
