import { type BlockRef, BlockWriter, DamagedIndexError } from "../storage/blocks.js";
import type { IndexFolder } from "../storage/folder.js";
import type { Vector } from "./vector.js";

/** Raise it with any change to the file's layout. */
const VERSION = 1;

interface Header {
  version: number;
  /** The identity of the folder that it was written into. */
  home: number | undefined;
  keys: BlockRef;
  vectors: BlockRef;
}

/** Vectors by the hash of their text. A file that is missing, damaged or of another version holds none. */
export function readVectors(folder: IndexFolder, name: string): Map<string, Vector> {
  try {
    const blocks = folder.open(name);
    const header = blocks?.header<Header>();
    if (blocks === undefined || header?.version !== VERSION || header.home !== folder.identity()) return new Map();
    const keys = blocks.text(header.keys).split(" ");
    const all = blocks.signedBytes(header.vectors);
    const dimensions = all.length / keys.length;
    return new Map(keys.map((key, at) => [key, all.subarray(at * dimensions, (at + 1) * dimensions)]));
  } catch (error) {
    if (error instanceof DamagedIndexError) return new Map();
    throw error;
  } finally {
    folder.close();
  }
}

/** False on a read-only root or a full disk. */
export function writeVectors(folder: IndexFolder, name: string, entries: ReadonlyArray<[string, Vector]>): boolean {
  const dimensions = entries[0]?.[1].length ?? 0;
  const all = new Int8Array(entries.length * dimensions);
  for (const [at, [, vector]] of entries.entries()) all.set(vector, at * dimensions);
  const blocks = new BlockWriter();
  const keys = blocks.text(entries.map(([key]) => key).join(" "));
  const header: Header = { version: VERSION, home: folder.prepare(), keys, vectors: blocks.bytes(all) };
  folder.sweep(`${name}.`, [], []);
  return folder.publish(name, blocks.finish(header));
}
