/** A list option. A single value counts as a list of one. */
export type List = string | readonly string[];

/** Trimmed, without blanks or repeats. */
export function asList(value: List | undefined): string[] {
  const items = [value ?? []].flat().map((item) => String(item).trim());
  return [...new Set(items)].filter((item) => item !== "");
}
