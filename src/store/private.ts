import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { readIfPresent, relativePath, resolveInside } from "../text/paths.js";
import { locateGit } from "./git/locate.js";
import { LAYER_FOLDERS, PRIVATE_PATTERNS, SIDECAR } from "./layout.js";
import type { Root } from "./root.js";

export const PRIVATE_FILE_MODE = 0o600;

/** The path, in the private folder, of a record: something that cannot be made again, such as an open brief. */
export function recordPath(name: string): string {
  return `${LAYER_FOLDERS.sessions}/${name}`;
}

/** The path, in the private folder, of a cache. Deleting one changes no answer. */
export function cachePath(name: string): string {
  return `${SIDECAR}/cache/${name}`;
}

/** Where a private file is, for reading. `path` is relative to the root, such as `memory-sidecar/evidence/a.jsonl`. */
export function privateFile(root: Root, path: string): string {
  return resolveInside(root.privateDir, path);
}

/** Call before every private write: makes git ignore the file on every branch, makes its folder, and says where it is. */
export function preparePrivateFile(root: Root, path: string): string {
  excludePrivateState(root);
  const file = privateFile(root, path);
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  return file;
}

// The root's .gitignore is missing on branches from before `init`; `info/exclude` holds on all of them.
function excludePrivateState(root: Root): void {
  const git = locateGit(root.privateDir);
  if (git === undefined) return;
  const folder = relativePath(git.workTree, root.privateDir)
    .replace(/[\\*?[\]]/g, "\\$&")
    .replace(/[\r\n]/g, "?");
  const patterns = PRIVATE_PATTERNS.map((pattern) => pattern.replace("/", () => (folder ? `/${folder}/` : "/")));
  const file = join(git.commonDir, "info", "exclude");
  const present = new Set(readIfPresent(file)?.toString().split(/\r?\n/));
  if (patterns.every((pattern) => present.has(pattern))) return;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `\n# memrepo's private state\n${patterns.join("\n")}\n`);
}

/** The object in a private JSON file. One that is missing or damaged is empty. */
export function parseStored(bytes: Buffer | undefined): Record<string, unknown> {
  try {
    return Object(JSON.parse(String(bytes)));
  } catch {
    return {};
  }
}
