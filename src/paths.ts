import { lstatSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { MemrepoError, systemCode } from "./errors.js";

/** A relative path with `/`, as every output has it. Empty when both are the same. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

export function isInside(folder: string, path: string): boolean {
  const step = relative(folder, path);
  return step !== ".." && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** Resolves symbolic links in a path whose end need not exist yet. Undefined for a link that leads nowhere. */
export function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (systemCode(error) === "ELOOP") return undefined;
    if (!isMissing(error)) throw error;
  }
  const parent = dirname(path);
  if (parent === path || isLink(path)) return undefined;
  const realParent = realPath(parent);
  return realParent && join(realParent, basename(path));
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}

/** The real location of `path` in `folder`; undefined when `..` or a link leads out of it, or into git's own files. */
export function locateInside(folder: string, path: string): string | undefined {
  if (path.includes("\0")) return undefined;
  const realFolder = realPath(folder);
  const file = realPath(resolve(folder, path));
  if (!realFolder || !file || !isInside(realFolder, file)) return undefined;
  return /(?:^|\/)\.git(?:\/|$)/i.test(relativePath(realFolder, file)) ? undefined : file;
}

/** As `locateInside`, but a path that leads out is an error. */
export function resolveInside(folder: string, path: string): string {
  const file = locateInside(folder, path);
  if (file !== undefined) return file;
  throw new MemrepoError(
    "outside-project",
    `${path} does not lead to a place inside ${folder}. memrepo follows no path or link out of it; use a real file there.`,
  );
}

export function readIfPresent(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function isMissing(error: unknown): boolean {
  return systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR";
}
