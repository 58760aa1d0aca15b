import { existsSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import { systemCode } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";
import { isInPrivateFolder, locateInside } from "../../text/paths.js";
import type { Root } from "../root.js";
import type { ReadProject } from "./citation.js";

/** Reads each file of the working tree once. Whatever is not a shared, readable file inside the project counts as missing. */
export function projectReader({ project }: Root): ReadProject {
  const known = new Map<string, Buffer | undefined>();
  return (path: string): Buffer | undefined => {
    if (!known.has(path)) known.set(path, readInside(project, path));
    return known.get(path);
  };
}

export function readInside(project: string, path: string): Buffer | undefined {
  if (!existsSync(join(project, path))) return undefined;
  try {
    // A citation's hash is committed, and a short text can be guessed from it.
    const file = isInPrivateFolder(posix.normalize(path)) ? undefined : locateInside(project, path);
    const stats = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false });
    return file && stats?.isFile() && stats.size <= LIMITS.anyFileBytes ? readFileSync(file) : undefined;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}
