import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { gzipSync } from "node:zlib";
import { folderTree } from "../../store/tree.js";
import { MemrepoError } from "../../text/errors.js";
import { packagePath } from "../../text/package-files.js";

const COMMAND = "dist/cli/memrepo.cjs";
const FILES = ["package.json", "LICENSE", "dist/THIRD-PARTY-NOTICES.md"];
const FOLDERS = ["checks", "dist/cli", "schemas", "templates"];
const BLOCK = 512;

/**
 * The running memrepo's command line as a gzipped tar, with no dates or owners in it.
 * Not `npm pack`, which may be absent, and which runs a `prepare` script that an installed copy lacks.
 */
export function packSelf(): Buffer {
  const tree = folderTree(packagePath(""));
  const paths = [...FILES, ...FOLDERS.flatMap((folder) => tree.list(folder).files)].filter(
    (path) => !path.includes("/.cache/"),
  );
  if (!paths.includes(COMMAND)) {
    throw new MemrepoError("not-built", `This memrepo has no ${COMMAND} to copy. Build it, or give --ci-source.`);
  }
  const entries = paths.flatMap((path) => {
    const content = readFileSync(packagePath(path));
    return [tarHeader(`package/${path}`, content.length), content, Buffer.alloc(-content.length & (BLOCK - 1))];
  });
  return gzipSync(Buffer.concat([...entries, Buffer.alloc(2 * BLOCK)]), { level: 9 });
}

/** A plain file's header in the POSIX ustar format. */
function tarHeader(path: string, size: number): Buffer {
  const at = {
    name: 0,
    mode: 100,
    uid: 108,
    gid: 116,
    size: 124,
    time: 136,
    sum: 148,
    type: 156,
    magic: 257,
    folder: 345,
  };
  const header = Buffer.alloc(BLOCK);
  const writeOctal = (value: number, offset: number, digits: number): void =>
    void header.write(`${value.toString(8).padStart(digits, "0")}\0`, offset);
  header.write(posix.basename(path), at.name);
  header.write(posix.dirname(path), at.folder);
  header.write("0", at.type);
  header.write("ustar\x0000", at.magic);
  writeOctal(0o644, at.mode, 7);
  writeOctal(0, at.uid, 7);
  writeOctal(0, at.gid, 7);
  writeOctal(size, at.size, 11);
  writeOctal(0, at.time, 11);
  // The checksum counts its own field as spaces.
  header.fill(" ", at.sum, at.type);
  writeOctal(
    header.reduce((sum, byte) => sum + byte, 0),
    at.sum,
    6,
  );
  return header;
}
