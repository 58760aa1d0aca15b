import {
  closeSync,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { ifPossible, MemrepoError, systemCode } from "./errors.js";
import { inMib, LIMITS } from "./limits.js";

/** A relative path with `/`, as every output has it. Empty when both are the same. */
export function relativePath(from: string, to: string): string {
  return relative(from, to).split(sep).join("/");
}

/** `a/b/c` as `a`, `a/b` and `a/b/c`. */
export function withFolders(path: string): string[] {
  return path.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/"));
}

export function isInside(folder: string, path: string): boolean {
  const step = relative(folder, path);
  return step !== ".." && !step.startsWith(`..${sep}`) && !isAbsolute(step);
}

/** Resolves symbolic links in a path whose end need not exist yet. Undefined for a link that leads nowhere. */
export function realPath(path: string): string | undefined {
  try {
    // Most paths that are asked about before a write do not exist, and an exception costs more than this look.
    if (lstatSync(path, { throwIfNoEntry: false })) return realpathSync.native(path);
  } catch (error) {
    if (systemCode(error) === "ELOOP") return undefined;
    if (!isMissing(error)) throw error;
  }
  const parent = dirname(path);
  if (parent === path || isLink(path)) return undefined;
  const realParent = realPath(parent);
  return realParent && join(realParent, basename(path));
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  } catch {
    return false;
  }
}

const PRIVATE_FOLDER = /(?:^|\/)(?:memory-sidecar\/(?:cache|indexes|sessions|evidence)|personal_memory)(?:\/|$)/i;

/** Whether a path is, or passes through, a private folder of some root. */
function isInPrivateFolder(path: string): boolean {
  return PRIVATE_FOLDER.test(path);
}

/**
 * The real location of `path` in `folder`. Undefined when `..` or a link leads out of it or into git's own files, and
 * when a link leads to or from a private file, which could then be shared, overwritten or deleted under another name.
 */
export function locateInside(folder: string, path: string): string | undefined {
  if (path.includes("\0")) return undefined;
  const realFolder = realPath(folder);
  const typed = resolve(folder, path);
  const file = realPath(typed);
  if (!realFolder || !file || !isInside(realFolder, file)) return undefined;
  const real = relativePath(realFolder, file);
  if (/(?:^|\/)\.git(?:\/|$)/i.test(real)) return undefined;
  if (file === typed) return file;
  const named = relativePath(isInside(folder, typed) ? folder : realFolder, typed);
  const isLinked = named.normalize() !== real.normalize();
  return isLinked && (isInPrivateFolder(named) || isInPrivateFolder(real)) ? undefined : file;
}

/** As `locateInside`, but a path that leads out is an error. */
export function resolveInside(folder: string, path: string): string {
  const file = locateInside(folder, path);
  if (file !== undefined) return file;
  throw new MemrepoError(
    "outside-project",
    `${path} does not lead to a place inside ${folder}. memrepo follows no path or link out of it, and reaches no private file through a link; use a real file there.`,
  );
}

/** A file over `limit` is refused unread. */
export function readIfPresent(file: string, limit?: number): Buffer | undefined {
  return unlessMissing(() => (limit === undefined ? readFileSync(file) : readUpTo(file, limit)));
}

function readUpTo(file: string, limit: number): Buffer {
  const descriptor = openSync(file, "r");
  try {
    const { size } = fstatSync(descriptor);
    assertFileSize(size, file, limit);
    // One read gives a whole file, unless it has changed meanwhile or is no plain file.
    const bytes = Buffer.allocUnsafe(size + 1);
    const read = size > 0 ? readSync(descriptor, bytes, 0, bytes.length, 0) : -1;
    return read === size ? bytes.subarray(0, size) : readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export function assertFileSize(size: number, name: string, limit: number = LIMITS.fileBytes): void {
  if (size > limit) throw new MemrepoError("too-large", `${name} is over the limit of ${inMib(limit)}. Shorten it.`);
}

export function isMissing(error: unknown): boolean {
  return systemCode(error) === "ENOENT" || systemCode(error) === "ENOTDIR";
}

/** The whole of a stream, which is refused as soon as it passes the limit of a file. */
export async function readWithinLimit(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    assertFileSize(length, name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Undefined when the work meets a file or folder that does not exist. */
export function unlessMissing<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

export function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

/** A file of the project. Undefined for one that is private, too large, or behind a link that leads out. */
export function readInside(project: string, path: string): Buffer | undefined {
  if (!existsSync(join(project, path))) return undefined;
  return ifPossible(() => {
    // A citation's hash is committed, and a short text can be guessed from it.
    const file = isInPrivateFolder(posix.normalize(path)) ? undefined : locateInside(project, path);
    const stats = file === undefined ? undefined : statSync(file, { throwIfNoEntry: false });
    return file && stats?.isFile() && stats.size <= LIMITS.anyFileBytes ? readFileSync(file) : undefined;
  });
}
