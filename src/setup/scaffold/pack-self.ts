import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { folderTree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";
import { packagePath } from "../../text/package-files.js";

const COMMAND = "dist/cli/memrepo.cjs";
const FILES = ["package.json", "LICENSE", "dist/THIRD-PARTY-NOTICES.md"];
const FOLDERS = ["checks", "dist/cli", "dist/report", "schemas", "templates"];

/**
 * The running memrepo's command line as a gzipped tar, with no dates or owners in it.
 * Not `npm pack`, which may be absent, and which runs a `prepare` script that an installed copy lacks.
 */
export function packSelf(): Buffer {
  const tree = folderTree(packagePath(""));
  const paths = [...FILES, ...FOLDERS.flatMap((folder) => tree.list(folder).files)];
  if (!paths.includes(COMMAND)) {
    throw new MemrepoError("not-built", `This memrepo has no ${COMMAND} to copy. Build it, or give --ci-source.`);
  }
  const attrs = { mode: "644", uid: 0, gid: 0, mtime: 0 };
  const files = paths.map((path) => ({ name: `package/${path}`, data: readFileSync(packagePath(path)), attrs }));
  // A tar ends with two empty blocks, and nanotar leaves only as many as its padding happens to give.
  return gzipSync(Buffer.concat([createTar(files), Buffer.alloc(1024)]), { level: 9 });
}
