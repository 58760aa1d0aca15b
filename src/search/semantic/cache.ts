import { type SearchLayer, TRACKED_LAYERS } from "../../store/layout.js";
import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { memoryText } from "../documents.js";
import type { Ranked, Selection } from "../rank.js";
import type { SearchIndex } from "../search-index.js";
import { type BlockRef, BlockWriter, DamagedIndexError, IndexFolder } from "../storage/blocks.js";
import { cosine, type Vector } from "./embedder.js";

const GROUPS: Record<string, readonly SearchLayer[]> = {
  tracked: TRACKED_LAYERS,
  instructions: ["instructions"],
  personal: ["personal"],
  sessions: ["sessions"],
  evidence: ["evidence"],
};
/** A search reads every text and vector of a group. Of a larger one, it compares only the best hits by words. */
const LARGEST_GROUP = 20_000;
/** Vectors kept beyond those in use, for other branches and earlier queries. */
const SPARE_VECTORS = 1000;
const KEY_LENGTH = 20;

/** The documents of one group that a query is compared with. Each group has a cache file of its own. */
export interface Pool {
  name: string;
  members: Array<{ document: number; key: string; text: string }>;
  /** Set when the group is too large to compare whole: its size. */
  drawnFrom: number | undefined;
  /** How many vectors are worth keeping. */
  capacity: number;
}

/** Only what `accepts` lets through is in a pool, so nothing else is ever sent. */
export function listPools(index: SearchIndex, accepts: Selection["accepts"], byWords: readonly Ranked[]): Pool[] {
  return Object.entries(GROUPS).map(([name, layers]): Pool => {
    const all = index.documentsIn(layers);
    const isWhole = all.length <= LARGEST_GROUP;
    const documents = isWhole
      ? all.filter((document) => accepts(index.facts(document), document))
      : byWords.filter(({ facts }) => layers.includes(facts.layer)).map(({ document }) => document);
    const members = documents
      .map((document) => ({ document, text: textOf(index, document) }))
      .filter(({ text }) => text.trim() !== "")
      .map((member) => ({ ...member, key: shortHash(member.text, KEY_LENGTH) }));
    const capacity = (isWhole ? all.length : members.length) + SPARE_VECTORS;
    return { name, members, drawnFrom: isWhole ? undefined : all.length, capacity };
  });
}

export function describeLimits(pools: readonly Pool[]): string[] {
  const limit = `Above ${LARGEST_GROUP}, only a query's best hits by words are compared by meaning.`;
  return pools.flatMap(({ name, drawnFrom }) => (drawnFrom ? `There are ${drawnFrom} ${name} texts. ${limit}` : []));
}

function textOf(index: SearchIndex, document: number): string {
  const { layer, speaker } = index.facts(document);
  const text = index.text(document);
  if (layer !== "evidence") return memoryText(text).whole;
  return speaker ? `${speaker}: ${text.body}` : text.body;
}

/** Embedded anew by every command. Its vector tells when another model has come to answer under the same name. */
export const PROBE = "memory";
const SAME_MODEL = 0.98;
/** Batches start small and double, so that even a slow endpoint finishes some in time. */
const FIRST_BATCH = 2;
const LARGEST_BATCH = 32;
/** A long run that is killed loses no more than this. */
const SAVE_EVERY_MS = 10_000;

/** One pool's vectors from one model, by the hash of their text. */
export class VectorCache {
  readonly pool: Pool;
  /** Set when the folder is read-only or the disk full. */
  isUnsaved = false;
  readonly #folder: IndexFolder;
  readonly #name: string;
  readonly #vectors: Map<string, Vector>;

  constructor(root: Root, pool: Pool, probe: Vector) {
    this.pool = pool;
    this.#folder = new IndexFolder(root, "vectors");
    this.#name = `${pool.name}-${shortHash(root.settings["embeddings.model"], 10)}-${probe.length}`;
    const stored = readVectors(this.#folder, this.#name);
    const earlier = stored.get(PROBE);
    this.#vectors = earlier && cosine(earlier, probe) >= SAME_MODEL ? stored : new Map([[PROBE, probe]]);
  }

  /** How many of the pool's members have a vector. */
  get held(): number {
    return this.pool.members.filter(({ key }) => this.#vectors.has(key)).length;
  }

  /** Fetches what is missing. When `embed` throws, what came before is kept. */
  async fill(embed: (texts: string[]) => Promise<Vector[]>): Promise<void> {
    const lacking = this.pool.members.filter(({ key }) => !this.#vectors.has(key));
    const missing = [...new Map(lacking.map(({ key, text }) => [key, text]))];
    let saved = { size: this.#vectors.size, at: Date.now() };
    try {
      for (let size = FIRST_BATCH; missing.length > 0; size = Math.min(2 * size, LARGEST_BATCH)) {
        const batch = missing.splice(0, size);
        const fresh = await embed(batch.map(([, text]) => text));
        for (const [at, [key]] of batch.entries()) this.#vectors.set(key, fresh[at] as Vector);
        if (Date.now() - saved.at < SAVE_EVERY_MS) continue;
        this.#save();
        saved = { size: this.#vectors.size, at: Date.now() };
      }
    } finally {
      if (this.#vectors.size > saved.size) this.#save();
    }
  }

  /** Each member's document and cosine. Call it after `fill`. */
  compare(query: Vector): Array<[number, number]> {
    return this.pool.members.map(({ document, key }) => [document, cosine(query, this.#vectors.get(key) as Vector)]);
  }

  /** Those in use come first, so what has long been unused falls off the end. */
  #save(): void {
    const keys = new Set([PROBE, ...this.pool.members.map(({ key }) => key), ...this.#vectors.keys()]);
    const kept = [...keys].filter((key) => this.#vectors.has(key)).slice(0, 1 + this.pool.capacity);
    const entries = kept.map((key): [string, Vector] => [key, this.#vectors.get(key) as Vector]);
    this.isUnsaved = !writeVectors(this.#folder, this.#name, entries);
  }
}

export const UNSAVED = "Vectors cannot be stored. Free some space, or set privateDir to a writable folder.";

/** Such as "40 of 900 texts have a vector". */
export function describeProgress(caches: readonly VectorCache[]): string {
  const held = caches.reduce((sum, cache) => sum + cache.held, 0);
  return `${held} of ${caches.reduce((sum, { pool }) => sum + pool.members.length, 0)} texts have a vector`;
}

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
function readVectors(folder: IndexFolder, name: string): Map<string, Vector> {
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
function writeVectors(folder: IndexFolder, name: string, entries: ReadonlyArray<[string, Vector]>): boolean {
  const dimensions = entries[0]?.[1].length ?? 0;
  const all = new Int8Array(entries.length * dimensions);
  for (const [at, [, vector]] of entries.entries()) all.set(vector, at * dimensions);
  const blocks = new BlockWriter();
  const keys = blocks.text(entries.map(([key]) => key).join(" "));
  const header: Header = { version: VERSION, home: folder.prepare(), keys, vectors: blocks.bytes(all) };
  folder.sweep(`${name}.`, [], []);
  return folder.publish(name, blocks.finish(header));
}
