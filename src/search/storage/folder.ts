import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { cachePath, PRIVATE_FILE_MODE, preparePrivateFile } from "../../store/private/places.js";
import type { Root } from "../../store/root.js";
import { ifPossible } from "../../text/errors.js";
import { locateInside } from "../../text/paths.js";
import { BlockReader } from "./blocks.js";

/** Another process may be about to publish what it wrote a moment ago. */
const ORPHAN_AGE_MS = 30 * 60 * 1000;

/** The files of an index. It is only a cache, so a failure to read or write one is never an error. */
export class IndexFolder {
  readonly #root: Root;
  readonly #path: string;
  readonly #dir: string | undefined;
  readonly #open: number[] = [];

  constructor(root: Root, name: "search" | "vectors" = "search") {
    this.#root = root;
    this.#path = cachePath(name);
    this.#dir = ifPossible(() => locateInside(root.privateDir, this.#path));
  }

  /** Differs from one checkout to the next, so files that record it cannot have come with a clone. */
  identity(): number | undefined {
    return ifPossible(() => statSync(this.#dir ?? "").ino);
  }

  /** Makes the folder, and gives its identity. */
  prepare(): number | undefined {
    ifPossible(() => preparePrivateFile(this.#root, `${this.#path}/any`));
    return this.identity();
  }

  /** The file stays readable until `close`, even if another process replaces or removes it. */
  open(name: string): BlockReader | undefined {
    if (this.#dir === undefined || !/^[\w.-]+$/.test(name)) return undefined;
    const descriptor = ifPossible(() =>
      openSync(`${this.#dir}/${name}`, constants.O_RDONLY | (constants.O_NOFOLLOW ?? 0)),
    );
    if (descriptor === undefined) return undefined;
    this.#open.push(descriptor);
    const stats = fstatSync(descriptor);
    const read = (offset: number, length: number): Uint8Array => {
      const bytes = Buffer.allocUnsafeSlow(length);
      readSync(descriptor, bytes, 0, length, offset);
      return bytes;
    };
    return stats.isFile() ? new BlockReader(read, stats.size) : undefined;
  }

  /** Puts a whole file in place at once. False on a read-only root or a full disk. */
  publish(name: string, bytes: Buffer): boolean {
    const draft = ifPossible(() => preparePrivateFile(this.#root, `${this.#path}/${name}.${uniqueSuffix()}`));
    if (draft === undefined) return false;
    const isPublished = ifPossible(() => {
      writeFileSync(draft, bytes, { mode: PRIVATE_FILE_MODE, flag: "wx" });
      renameSync(draft, `${this.#dir}/${name}`);
      return true;
    });
    if (!isPublished) ifPossible(() => rmSync(draft, { force: true }));
    return isPublished === true;
  }

  /** Removes the `replaced` files, and old ones with this prefix that are not `kept`. */
  sweep(prefix: string, kept: readonly string[], replaced: readonly string[]): void {
    for (const name of ifPossible(() => readdirSync(this.#dir ?? "")) ?? []) {
      if (!name.startsWith(prefix) || kept.includes(name)) continue;
      const file = `${this.#dir}/${name}`;
      ifPossible(
        () => (replaced.includes(name) || Date.now() - statSync(file).mtimeMs > ORPHAN_AGE_MS) && rmSync(file),
      );
    }
  }

  close(): void {
    for (const descriptor of this.#open.splice(0)) closeSync(descriptor);
  }
}

export function uniqueSuffix(): string {
  return `${process.pid.toString(36)}${Math.random().toString(36).slice(2, 10)}`;
}
