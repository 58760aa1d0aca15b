import type { Root } from "../../store/root.js";
import { shortHash } from "../../text/hash.js";
import { IndexFolder } from "../storage/folder.js";
import type { Pool } from "./pools.js";
import { cosine, type Vector } from "./vector.js";
import { readVectors, writeVectors } from "./vector-file.js";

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
