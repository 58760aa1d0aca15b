import { CONTEXT_BEGIN, CONTEXT_END } from "../text/context-frame.js";

const TAGS = ["memory", "system-reminder", "ide_opened_file", "ide_selection", "hook_context"];
const FRAMES = [
  { open: literal(CONTEXT_BEGIN), close: literal(CONTEXT_END) },
  ...TAGS.map((tag) => ({ open: `<${tag}(?:\\s[^<>]{0,200})?>`, close: `</${tag}>` })),
].map(({ open, close }) => new RegExp(`(${open})|${close}`, "g"));

/** Removes what hosts and hooks put into a message. Left in, recalled memory would be learned again as new. */
export function stripInjected(text: string): string {
  return FRAMES.reduce(stripFrame, text).trim();
}

function stripFrame(text: string, edges: RegExp): string {
  if (text.search(edges) === -1) return text;
  const kept: string[] = [];
  const openers: Array<{ index: number; startsLine: boolean }> = [];
  let position = 0;
  for (const edge of text.matchAll(edges)) {
    kept.push(text.slice(position, edge.index));
    position = edge.index + edge[0].length;
    const startsLine = edge.index === 0 || text[edge.index - 1] === "\n";
    if (edge[1] !== undefined) openers.push({ index: kept.length, startsLine });
    const closed = edge[1] === undefined ? openers.pop() : undefined;
    if (closed) kept.length = closed.index;
    else kept.push(edge[0]);
  }
  kept.push(text.slice(position));
  // A host that cuts long context leaves the frame open. Within a line it is only a mention: `#include <memory>`.
  return kept.slice(0, openers.find((opener) => opener.startsLine)?.index).join("");
}

function literal(text: string): string {
  return text.replace(/[^\w\s]/g, "\\$&");
}
