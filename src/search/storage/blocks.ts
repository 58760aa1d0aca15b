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

/** An index file that is cut short, altered or of another version. The answer is always to rebuild. */
export class DamagedIndexError extends Error {}

/** Where a block's content lies in its file. */
export type BlockRef = [offset: number, length: number];

/** Reads a range of a file, or of a buffer that stands in for one. The result starts at an aligned address. */
export type ReadRange = (offset: number, length: number) => Uint8Array;

const WORD = 4;

/** Builds a file of blocks. Each is followed by a checksum, so that damage is noticed in just what a query reads. */
export class BlockWriter {
  #buffer = Buffer.alloc(64 * 1024);
  #size = 0;

  integers(values: readonly number[]): BlockRef {
    new Uint32Array(this.#reserve(values.length * WORD).buffer, this.#size, values.length).set(values);
    return this.#seal(values.length * WORD);
  }

  floats(values: readonly number[]): BlockRef {
    return this.bytes(new Uint8Array(Float64Array.from(values).buffer));
  }

  bytes(bytes: Uint8Array | Int8Array): BlockRef {
    this.#reserve(bytes.length).set(bytes, this.#size);
    return this.#seal(bytes.length);
  }

  text(text: string): BlockRef {
    return this.#seal(this.#reserve(text.length * 3).write(text, this.#size));
  }

  json(value: unknown): BlockRef {
    return this.text(JSON.stringify(value));
  }

  /** Ends the file with a block that says where its header is. */
  finish(header: unknown): Buffer {
    this.integers(this.json(header));
    return this.#buffer.subarray(0, this.#size);
  }

  #reserve(length: number): Buffer {
    const needed = this.#size + length + 2 * WORD;
    if (needed > this.#buffer.length) {
      const larger = Buffer.alloc(needed * 2);
      this.#buffer.copy(larger, 0, 0, this.#size);
      this.#buffer = larger;
    }
    return this.#buffer;
  }

  #seal(length: number): BlockRef {
    const offset = this.#size;
    const words = new Int32Array(this.#buffer.buffer, offset, Math.ceil(length / WORD) + 1);
    words[words.length - 1] = checksum(words, offset);
    this.#size += words.byteLength;
    return [offset, length];
  }
}

export class BlockReader {
  readonly #read: ReadRange;
  readonly #size: number;

  constructor(read: ReadRange, size: number) {
    this.#read = read;
    this.#size = size;
  }

  static of(bytes: Uint8Array): BlockReader {
    return new BlockReader((offset, length) => new Uint8Array(bytes.subarray(offset, offset + length)), bytes.length);
  }

  header<Header>(): Header {
    return this.json([...this.integers([this.#size - 3 * WORD, 2 * WORD])] as BlockRef);
  }

  integers(ref: BlockRef): Uint32Array {
    return new Uint32Array(this.#verified(ref), 0, ref[1] / WORD);
  }

  floats(ref: BlockRef): Float64Array {
    return new Float64Array(this.#verified(ref), 0, ref[1] / (2 * WORD));
  }

  signedBytes(ref: BlockRef): Int8Array {
    return new Int8Array(this.#verified(ref), 0, ref[1]);
  }

  text(ref: BlockRef): string {
    return Buffer.from(this.#verified(ref), 0, ref[1]).toString();
  }

  json<Value>(ref: BlockRef): Value {
    return JSON.parse(this.text(ref)) as Value;
  }

  #verified([offset, length]: BlockRef): ArrayBufferLike {
    const total = (Math.ceil(length / WORD) + 1) * WORD;
    if (!(offset >= 0 && offset + total <= this.#size)) throw new DamagedIndexError("A block lies outside its file");
    const words = new Int32Array(this.#read(offset, total).buffer);
    if (words[words.length - 1] !== checksum(words, offset)) throw new DamagedIndexError("A block fails its checksum");
    return words.buffer;
  }
}

/** FNV-1a over all words but the last, with a rotation so that high bits count too. */
export function checksum(words: Int32Array, seed: number): number {
  let hash = 0x811c9dc5 ^ seed;
  for (let at = 0, end = words.length - 1; at < end; at++) {
    hash = Math.imul(((hash << 13) | (hash >>> 19)) ^ (words[at] as number), 0x01000193);
  }
  return hash;
}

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
    const temporary = ifPossible(() => preparePrivateFile(this.#root, `${this.#path}/${name}.${uniqueSuffix()}`));
    if (temporary === undefined) return false;
    const isPublished = ifPossible(() => {
      writeFileSync(temporary, bytes, { mode: PRIVATE_FILE_MODE, flag: "wx" });
      renameSync(temporary, `${this.#dir}/${name}`);
      return true;
    });
    if (!isPublished) ifPossible(() => rmSync(temporary, { force: true }));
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
