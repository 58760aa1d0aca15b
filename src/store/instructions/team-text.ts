import type { Lines } from "../../text/markdown/sections.js";

interface TeamText {
  /** The text with every marked block's lines left empty, so that line numbers stay. */
  text: string;
  /** `owner` is `memrepo`, or the name in another tool's markers. */
  blocks: Array<{ lines: Lines; owner: string }>;
}

const COMMENT = /^ {0,3}<!--(.{1,400}?)-->[ \t]*$/;
const EDGE = /(?<![a-z])(?:(begin|start)|end)(?![a-z])/i;
const FENCE = /^[ \t]*(`{3,}(?!.*`)|~{3,})/;
/** These pairs switch a formatter off around the team's own words. */
const FORMATTER = /^(?:prettier|markdownlint|dprint|deno-fmt|biome|fmt)\b/i;

/** What the team wrote in an instruction file with LF line ends. A marker without its partner hides nothing. */
export function teamText(text: string): TeamText {
  const lines = text.split("\n");
  const blocks: TeamText["blocks"] = [];
  const open = new Map<string, number>();
  let fence = "";
  for (const [at, line] of lines.entries()) {
    // A fence that a block leaves open must not hide the block's end.
    const marker = readMarker(line);
    const first = marker && open.get(marker.key);
    if (marker && !marker.begins && first !== undefined) {
      while ((blocks.at(-1)?.lines[0] ?? 0) > first) blocks.pop();
      blocks.push({ lines: [first, at + 1], owner: marker.owner });
      for (const [key, start] of open) if (start >= first) open.delete(key);
      fence = "";
    } else if (marker?.begins && !fence) open.set(marker.key, at + 1);
    const found = FENCE.exec(line)?.[1];
    if (found && (!fence || found.startsWith(fence))) fence = fence ? "" : found;
  }
  const ranges = blocks.map((block) => block.lines);
  return { text: blankLines(text, ranges), blocks };
}

/** Empties lines, so that all others keep their numbers. */
export function blankLines(text: string, ranges: ReadonlyArray<Lines | undefined>, filling = ""): string {
  const all = text.split("\n");
  for (const range of ranges) if (range) all.fill(filling, range[0] - 1, range[1]);
  return all.join("\n");
}

/** The name stands before the word, as in `x:start`, or else after it, as in `BEGIN:x` and `END X v1`. */
function readMarker(line: string): { key: string; owner: string; begins: boolean } | undefined {
  const comment = COMMENT.exec(line)?.[1] ?? "";
  const edge = EDGE.exec(comment);
  if (!edge) return undefined;
  const nameIn = (part: string): string | undefined => /[\p{L}\d](?:\S*[\p{L}\d])?/u.exec(part)?.[0];
  const name = nameIn(comment.slice(0, edge.index)) ?? nameIn(comment.slice(edge.index + edge[0].length));
  if (name === undefined || FORMATTER.test(name)) return undefined;
  return { key: name.toLowerCase(), owner: name.replace(/^memrepo:.*/, "memrepo"), begins: edge[1] !== undefined };
}
