import { readFileSync, statSync } from "node:fs";
import { systemCode } from "../errors.js";
import { locateInside } from "../paths.js";
import type { Root } from "../store/root.js";
import type { ReadProject } from "./citation.js";

// Far above any source file, and below what a string can hold.
const MOST_BYTES = 64 * 1024 * 1024;

/** Reads each file of the working tree once. Whatever is not a readable file inside the project counts as missing. */
export function projectReader({ project }: Root): ReadProject {
  const known = new Map<string, Buffer | undefined>();
  return (path: string): Buffer | undefined => {
    if (!known.has(path)) known.set(path, readInside(project, path));
    return known.get(path);
  };
}

function readInside(project: string, path: string): Buffer | undefined {
  try {
    const file = locateInside(project, path);
    const stats = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false });
    return file && stats?.isFile() && stats.size <= MOST_BYTES ? readFileSync(file) : undefined;
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return undefined;
  }
}
