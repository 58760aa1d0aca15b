const INTERVAL_MS = 100;

export interface ProgressListener {
  /** Hears of long work, and an empty message when it is over. */
  onProgress?: ((message: string) => void) | undefined;
}

/** Gives the items one by one, and tells how far the work on them has come. Quick work says nothing. */
export function* withProgress<Item>(
  { onProgress }: ProgressListener,
  doing: string,
  items: readonly Item[],
): Generator<Item> {
  const start = performance.now();
  let told = start;
  try {
    for (const [done, item] of items.entries()) {
      if (onProgress && performance.now() - told >= INTERVAL_MS) {
        told = performance.now();
        onProgress(`${doing}: ${done} of ${items.length}`);
      }
      yield item;
    }
  } finally {
    if (told !== start) onProgress?.("");
  }
}

/** As `flatMap`, with progress. */
export function flatMapWithProgress<Item, Result>(
  listener: ProgressListener,
  doing: string,
  items: readonly Item[],
  map: (item: Item) => Result | Result[],
): Result[] {
  return Array.from(withProgress(listener, doing, items), (item) => map(item)).flat() as Result[];
}
