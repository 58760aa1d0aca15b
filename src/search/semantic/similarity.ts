import { describeFailure, ModelError, ModelTimeout, timeoutOf } from "../../model/request.js";
import type { Root } from "../../store/root.js";
import { describeProgress, PROBE, UNSAVED, VectorCache } from "./cache.js";
import { Embedder } from "./embedder.js";
import type { Pool } from "./pools.js";
import type { Vector } from "./vector.js";

/** Compares one command's query with texts, and asks the endpoint for just the vectors that the cache lacks. */
export class Similarity {
  readonly #root: Root;
  readonly #embedder: Embedder;
  #queryAndProbe: Vector[] | undefined;
  #hasFailed = false;

  constructor(root: Root) {
    this.#root = root;
    this.#embedder = new Embedder(root.settings, timeoutOf(root.settings, "embeddings"));
  }

  /** The cosine of every member, by document. Undefined unless all have one, since a part would favour some. */
  async measure(text: string, pools: readonly Pool[], warnings: string[]): Promise<Map<number, number> | undefined> {
    if (this.#hasFailed) return undefined;
    let caches: VectorCache[] = [];
    try {
      this.#queryAndProbe ??= await this.#embedder.embed([text, PROBE]);
      const [query, probe] = this.#queryAndProbe as [Vector, Vector];
      caches = pools.map((pool) => new VectorCache(this.#root, pool, probe));
      for (const cache of caches) await cache.fill((texts) => this.#embedder.embed(texts));
      return new Map(caches.flatMap((cache) => cache.compare(query)));
    } catch (error) {
      if (!(error instanceof ModelError)) throw error;
      this.#hasFailed = true;
      warnings.push(`Semantic search fell back to words: ${this.#explain(error, caches)}.`);
      return undefined;
    } finally {
      if (caches.some(({ isUnsaved }) => isUnsaved)) warnings.push(UNSAVED);
    }
  }

  #explain(error: ModelError, caches: readonly VectorCache[]): string {
    if (!(error instanceof ModelTimeout) || caches.length === 0) return describeFailure(this.#root.settings, error);
    const progress = `time ran out, and ${describeProgress(caches)}. Each call adds more`;
    if (caches.some(({ pool }) => pool.drawnFrom)) return `${progress}; see embeddings.timeoutSeconds`;
    const hasPersonal = caches.some(({ pool }) => pool.name === "personal");
    return `${progress}, and "memrepo embed${hasPersonal ? " --layer all" : ""}" adds the rest`;
  }
}
