/** A list option. A single value counts as a list of one. */
export type List = string | readonly string[];

/** Trimmed, without blanks or repeats. */
export function asList(value: List | undefined): string[] {
  const items = [value ?? []].flat().map((item) => String(item).trim());
  return [...new Set(items)].filter((item) => item !== "");
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item, at: number) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const [at, item] of items.entries()) append(groups, keyOf(item, at), item);
  return groups;
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** Undefined for an empty list, which JSON and YAML then leave out. */
export function ifAny<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}
