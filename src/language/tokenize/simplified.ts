// @ts-expect-error The package has no types for its dictionaries.
import pairs from "opencc-js/dict/TSCharacters";

let simplified: Map<string, string> | undefined;

/** One form for a character of either Chinese script, so that each finds the other. */
export function toSimplified(character: string): string {
  simplified ??= new Map((pairs as string).split("|").map((pair) => pair.split(" ", 2) as [string, string]));
  return simplified.get(character) ?? character;
}
