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
