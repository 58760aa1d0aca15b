/** Adds lines at the end, after a blank one. A file that had no final line end still has none. */
export function appendBlock(text: string, lines: readonly string[], lineEnd: string): string {
  const block = lines.join(lineEnd);
  if (text === "") return block + lineEnd;
  return /[\r\n]$/.test(text) ? text + lineEnd + block + lineEnd : text + lineEnd + lineEnd + block;
}

/** The reverse of `appendBlock`, wherever the block now stands. */
export function cutBlock(text: string, block: RegExp): string {
  const match = block.exec(text);
  if (!match) return text;
  const head = text.slice(0, match.index);
  const tail = text.slice(match.index + match[0].length);
  if (tail === "") return head.replace(/(?:\r\n?|\n){1,2}$/, "");
  return head.replace(/(?:(?<=\n)\r?\n|(?<=\r)\r)$/, "") + tail.replace(/^(?:\r\n?|\n)/, "");
}
