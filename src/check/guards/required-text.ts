const ESCAPE_OR_CLASS =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\\d+|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]])*\]/gs;
const INNERMOST_GROUP = /\([^()]*\)/g;
const OPTIONAL = /.\+*(?:[?*]|\{[\d,]*\})+/gsu;

/**
 * Pieces of text, in lower case, that every match of a pattern holds. Compiling a pattern takes longer than a tool
 * hook may, so only those whose pieces are present are compiled.
 */
export function requiredText(pattern: string): string[] {
  // What follows a group of flags alone repeats the character before it.
  let flat = pattern
    .replace(ESCAPE_OR_CLASS, (found) => (found === "\\Q\\E" ? "" : " "))
    .replace(/\(\?[-a-zA-Z]*\)/g, "");
  while (flat.search(INNERMOST_GROUP) !== -1) flat = flat.replace(INNERMOST_GROUP, " ");
  if (flat.includes("|")) return [];
  return (
    flat
      .replace(OPTIONAL, " ")
      .toLowerCase()
      .match(/[^\s^$.+?*"'…]+/gu) ?? []
  );
}

export function holdsAll(lowerCaseText: string, pieces: readonly string[]): boolean {
  return pieces.every((piece) => lowerCaseText.includes(piece));
}
