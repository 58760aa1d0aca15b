import { ModelError, timeoutOf, withRetries } from "../../model/request.js";
import { SEARCH_LAYERS } from "../../store/layout.js";
import type { View } from "../../store/view.js";
import { MemrepoError } from "../../text/errors.js";
import { readLayers, readList } from "../options.js";
import { withIndex } from "../with-index.js";
import { describeLimits, describeProgress, listPools, PROBE, UNSAVED, VectorCache } from "./cache.js";
import { Embedder, type Vector } from "./embedder.js";

/** No search is waiting, and a local server may first have to load its model. */
const SHORTEST_TIMEOUT_MS = 120_000;

export interface EmbedOptions {
  /** As for `search`. Default: every layer but `personal`. */
  layer?: string | readonly string[];
  /** Send nothing, and count the texts that a first run would send. */
  dryRun?: boolean;
}

export interface EmbedResult {
  /** How many texts have a vector now. */
  texts: number;
  /** How many of them got it in this call. */
  added: number;
  warnings: string[];
}

/** Fills the cache of vectors. After a failure, the next call goes on where this one stopped. */
export async function embed(root: View, options: EmbedOptions): Promise<EmbedResult> {
  const { settings, onProgress } = root;
  const layers = readLayers(
    readList("layer", options.layer) ?? SEARCH_LAYERS.filter((layer) => layer !== "personal"),
    SEARCH_LAYERS,
  );
  if (settings["embeddings.endpoint"] === "") {
    throw new MemrepoError("no-endpoint", 'No endpoint is set. Run "memrepo config set embeddings.endpoint <url>".');
  }
  const { pools, warnings } = await withIndex(root, layers, (index, warnings) => ({
    pools: listPools(index, ({ layer }) => layers.includes(layer), []),
    warnings,
  }));
  warnings.push(...describeLimits(pools));
  if (options.dryRun) return { texts: pools.flatMap(({ members }) => members).length, added: 0, warnings };

  const embedder = new Embedder(settings, Math.max(timeoutOf(settings, "embeddings"), SHORTEST_TIMEOUT_MS));
  const ask = (texts: string[]): Promise<Vector[]> => withRetries(settings, () => embedder.renew().embed(texts));
  let caches: VectorCache[] = [];
  const countHeld = (): number => caches.reduce((sum, { held }) => sum + held, 0);
  try {
    const [probe] = (await ask([PROBE])) as [Vector];
    caches = pools.map((pool) => new VectorCache(root, pool, probe));
    const before = countHeld();
    for (const cache of caches) {
      await cache.fill((texts) => {
        onProgress?.(`Embedding: ${describeProgress(caches)}`);
        return ask(texts);
      });
      if (cache.isUnsaved) throw new MemrepoError("file-system", UNSAVED);
    }
    const texts = countHeld();
    return { texts, added: texts - before, warnings: [...root.warnings, ...warnings] };
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    const progress = caches.length > 0 ? ` ${describeProgress(caches)}; run it again to go on.` : "";
    throw new ModelError(`Embedding stopped: ${error.message}.${progress}`);
  } finally {
    onProgress?.("");
  }
}
