/** A list option. A single value counts as a list of one. */
export type List = string | readonly string[];

/** Trimmed, without blanks or repeats. */
export function asList(value: List | undefined): string[] {
  const items = [value ?? []].flat().map((item) => String(item).trim());
  return [...new Set(items)].filter((item) => item !== "");
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item, at: number) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const [at, item] of items.entries()) {
    const key = keyOf(item, at);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
