const LEAST_LIKENESS = 0.4;

/** A sentence that offers the names closest to a mistyped one, or nothing. `keyOf` folds the ways to write a name. */
export function didYouMean(
  typed: string,
  names: Iterable<string>,
  { most = 1, keyOf = (name: string): string => name.toLowerCase() } = {},
): string {
  const key = keyOf(typed);
  const wanted = pairsOf(key);
  const near = [...new Set(names)]
    .map((name) => {
      const other = keyOf(name);
      const pairs = pairsOf(other);
      const shared = [...pairs].filter((pair) => wanted.has(pair)).length;
      return { name, likeness: (2 * shared) / (pairs.size + wanted.size) + (other.includes(key) ? 0.5 : 0) };
    })
    .filter(({ likeness }) => key !== "" && likeness >= LEAST_LIKENESS)
    .sort((first, second) => second.likeness - first.likeness)
    .slice(0, most);
  return near.length > 0 ? ` Did you mean ${near.map(({ name }) => `"${name}"`).join(", ")}?` : "";
}

function pairsOf(key: string): Set<string> {
  return new Set(Array.from({ length: key.length + 1 }, (_, at) => ` ${key} `.slice(at, at + 2)));
}
