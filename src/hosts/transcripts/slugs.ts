import { readdirSync } from "node:fs";
import { join, parse } from "node:path";

/** Claude Code cuts a longer slug and adds a hash. */
const COMPARED_LENGTH = 100;

/** Hosts name a project's folder after its path, with dashes for all but letters and digits. Runs of them vary. */
function toWords(path: string): string {
  return (path.toLowerCase().match(/[a-z\d]+/g) ?? []).map((word) => `${word}-`).join("");
}

/** Whether a slug could stand for one of these folders or a subfolder. Other paths can give the same slug. */
export function mayBeWithin(slug: string, tops: readonly string[]): boolean {
  return tops.some((top) => toWords(slug).startsWith(toWords(top.slice(0, COMPARED_LENGTH)).slice(0, -1)));
}

/** Every existing folder that has this slug, on the drives of the given folders. */
export function findFoldersOfSlug(slug: string, tops: readonly string[]): string[] {
  const drives = new Set(tops.map((top) => parse(top).root));
  return [...drives].flatMap((drive) => descend(drive, toWords(slug)));
}

function descend(folder: string, words: string): string[] {
  if (!words.startsWith(toWords(folder))) return [];
  const deeper = listSubfolders(folder).flatMap((name) => descend(join(folder, name), words));
  return toWords(folder) === words ? [folder, ...deeper] : deeper;
}

function listSubfolders(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []));
  } catch {
    // A folder that the user cannot list holds none of their projects.
    return [];
  }
}
