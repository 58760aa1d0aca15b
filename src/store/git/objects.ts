import { type GitOptions, gitBytes, gitRecords } from "./run.js";

export interface TreeEntry {
  mode: string;
  object: string;
  /** Relative to the top of the repository. */
  path: string;
}

/** Every file, link and submodule of a commit at or below some paths. */
export function listCommit(workTree: string, commit: string, paths: readonly string[]): TreeEntry[] {
  return gitRecords(workTree, ["ls-tree", "-r", "-z", "--full-tree", commit, "--", ...paths]).map((record) => {
    const tab = record.indexOf("\t");
    const [mode = "", , object = ""] = record.slice(0, tab).split(" ");
    return { mode, object, path: record.slice(tab + 1) };
  });
}

/** The content of many blobs in one call. A name is an object id or `<commit>:<path>`; a missing one is undefined. */
export function readBlobs(workTree: string, names: readonly string[], options?: GitOptions): Array<Buffer | undefined> {
  if (names.length === 0) return [];
  // The batch protocol takes one name a line, so a name with a line break counts as missing.
  const input = names.map((name) => `${/[\r\n]/.test(name) ? "0".repeat(40) : name}\n`).join("");
  const output = gitBytes(workTree, ["cat-file", "--batch"], { ...options, input });
  let offset = 0;
  return names.map(() => {
    const headerEnd = output.indexOf("\n", offset);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString("utf8", offset, headerEnd)) ?? [];
    offset = headerEnd + 1;
    if (size === undefined) return undefined;
    const content = output.subarray(offset, offset + Number(size));
    offset += content.length + 1;
    return type === "blob" ? content : undefined;
  });
}

/** Some files as they are in a commit. */
export function readFilesAt(workTree: string, commit: string, paths: readonly string[]): Array<Buffer | undefined> {
  const names = paths.map((path) => `${commit}:${path}`);
  return readBlobs(workTree, names);
}

/** The id that git gives some content, in a repository whose ids have this many digits. */
export function blobId(content: Buffer | undefined, digits: number): string | undefined {
  const { createHash } = process.getBuiltinModule("node:crypto");
  const hash = createHash(digits === 40 ? "sha1" : "sha256");
  return content && hash.update(`blob ${content.length}\0`).update(content).digest("hex");
}
