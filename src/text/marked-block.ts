// A block is the lines that memrepo writes into a file that is someone else's. Each way to add one has an exact
// reverse, so that taking the block out gives back the bytes that were there.
import { detectLineEnd } from "./encoding.js";

/** How a block's first and last line start. The first may go on with a notice. */
export interface Markers {
  begin: string;
  end: string;
}

/** Finds the block, from the start of its first line to the end of its last marker. */
export function blockPattern({ begin, end }: Markers): RegExp {
  return new RegExp(`^${literal(begin)}[\\s\\S]*?^${literal(end)}`, "m");
}

/** Whether a marker lacks its partner or stands twice, so that nobody can tell which lines are ours. */
export function hasStrayMarker(text: string, markers: Markers): boolean {
  const found = text.match(new RegExp(`^(?:${literal(markers.begin)}|${literal(markers.end)})`, "gm")) ?? [];
  return found.length !== (blockPattern(markers).test(text) ? 2 : 0);
}

/** Renews the block where it stands. A new one goes in at the offset `at`, or else at the end. */
export function putBlock(text: string, block: RegExp, lines: readonly string[], at?: number): string {
  const lineEnd = detectLineEnd(text);
  if (block.test(text)) return text.replace(block, () => lines.join(lineEnd));
  if (at === undefined) return appendBlock(text, lines);
  return text.slice(0, at) + lines.join(lineEnd) + lineEnd.repeat(at === text.length ? 1 : 2) + text.slice(at);
}

/** Adds lines at the end, after a blank one. A file that had no final line end still has none. */
export function appendBlock(text: string, lines: readonly string[], lineEnd = detectLineEnd(text)): string {
  const block = lines.join(lineEnd);
  if (text === "") return block + lineEnd;
  return /[\r\n]$/.test(text) ? text + lineEnd + block + lineEnd : text + lineEnd + lineEnd + block;
}

/** Takes out a block that was added at the end, with the blank line before it, wherever it now stands. */
export function cutBlock(text: string, block: RegExp): string {
  const match = block.exec(text);
  if (!match) return text;
  const head = text.slice(0, match.index);
  const tail = text.slice(match.index + match[0].length);
  if (tail === "") return head.replace(/(?:\r\n?|\n){1,2}$/, "");
  return head.replace(/(?:(?<=\n)\r?\n|(?<=\r)\r)$/, "") + tail.replace(/^(?:\r\n?|\n)/, "");
}

/** Takes out a block that was put in at an offset, with the blank line after it. */
export function cutInsertedBlock(text: string, block: RegExp): string {
  return text.replace(new RegExp(`${block.source}(?:\\r\\n?|\\n){0,2}`, block.flags), "");
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}
