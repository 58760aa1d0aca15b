import { CONTEXT_BEGIN, CONTEXT_END } from "../../text/lines.js";

const TAGS = ["memory", "system-reminder", "ide_opened_file", "ide_selection", "hook_context", "oai-mem-citation"];
const [LESS, GREATER] = ["(?:<|&lt;)", "(?:>|&gt;)"];
const HOST_EDGES = TAGS.map(
  (tag) => new RegExp(`(${LESS}${tag}(?:\\s[^<>]{0,200}?)?${GREATER})|${LESS}/${tag}${GREATER}`, "g"),
);
const OUR_EDGES = new RegExp(`(${asEscaped(CONTEXT_BEGIN)})|${asEscaped(CONTEXT_END)}`, "gi");
const MAY_HOLD_FRAME = /<|&lt;|memrepo/;
const LINE_END = /^(?:\r?\n|\\+[rn])/;

/** Whether an opening edge with no closing one starts context whose end a host has cut. */
type IsCut = (text: string, start: number, end: number) => boolean;

// Within a line an edge is only a mention: `#include <memory>`.
const startsLine: IsCut = (text, start) => start === 0 || text[start - 1] === "\n";
// A host may put its own label ahead of ours.
const bordersLine: IsCut = (text, start, end) =>
  startsLine(text, start, end) || LINE_END.test(text.slice(end, end + 4));

/** Removes what hosts and hooks put into a message. Left in, recalled memory would be learned again as new. */
export function stripInjected(text: string): string {
  if (!MAY_HOLD_FRAME.test(text)) return text.trim();
  // A whole frame of ours goes first, as a memory may quote a host's tag. A cut one goes last: the host's tag ends it.
  let rest = stripFrame(text, OUR_EDGES, () => false);
  for (const edges of HOST_EDGES) rest = stripFrame(rest, edges, startsLine);
  return stripFrame(rest, OUR_EDGES, bordersLine).trim();
}

function stripFrame(text: string, edges: RegExp, isCut: IsCut): string {
  if (text.search(edges) === -1) return text;
  const kept: string[] = [];
  const openers: Array<{ index: number; isCut: boolean }> = [];
  let position = 0;
  for (const edge of text.matchAll(edges)) {
    kept.push(text.slice(position, edge.index));
    position = edge.index + edge[0].length;
    if (edge[1] !== undefined) openers.push({ index: kept.length, isCut: isCut(text, edge.index, position) });
    const closed = edge[1] === undefined ? openers.pop() : undefined;
    if (closed) kept.length = closed.index;
    else kept.push(edge[0]);
  }
  kept.push(text.slice(position));
  return kept.slice(0, openers.find((opener) => opener.isCut)?.index).join("");
}

/** A pattern for a marker whose punctuation may be escaped as in Markdown, HTML or JSON. */
function asEscaped(marker: string): string {
  return marker.replace(/\W/g, (sign) => {
    const code = sign.charCodeAt(0);
    const hex = code.toString(16);
    return `(?:\\\\{0,2}\\${sign}|&#${code};|&#x${hex};|\\\\u00${hex})`;
  });
}
