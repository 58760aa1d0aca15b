import type { Nodes } from "mdast";
import { listNodes, parseMarkdown } from "./parse.js";

export interface Link {
  kind: "path" | "wiki";
  /** Decoded, without anchor, query or label. Never empty and never a URL. */
  target: string;
  offset: number;
}

/** Leaves the other rules the rest of the second that one file may take. */
const PARSE_LIMIT_MS = 400;
const WIKI_LINK = /\[\[(?!\s)([^[\]\n]{1,300})\]\](?!\()/g;
const URL_START = /^(?:[a-z][a-z\d+.-]{0,31}:|\/\/)/i;
/** What follows the `](` of a link or the `]:` of a definition, up to the first character that may end it. */
const DESTINATION = /\][(:]\s{0,40}([^\s()<\]\\&]*)(?=(.?))/gs;
const FENCE_MARK = /`{3,}|~{3,}/g;
const CODE_SPAN = /`[^`\n]+`/g;

/** The links of a Markdown body, exactly. Undefined when it cannot be parsed in time. */
export function parseLinks(body: string): Link[] | undefined {
  const tree = parseMarkdown(body, PARSE_LIMIT_MS);
  if (tree === undefined) return undefined;
  const nodes = listNodes(tree);
  // A line such as "[Note]: later" defines a link only if something uses it, and "[^1]" is a footnote.
  const used = new Set(nodes.flatMap((node) => ("referenceType" in node ? node.identifier : [])));
  const isLink = (node: Nodes): boolean =>
    node.type !== "definition" || (used.has(node.identifier) && !node.identifier.startsWith("^"));
  return nodes.flatMap((node) => {
    const offset = node.position?.start.offset ?? 0;
    if (node.type === "text") return findWikiLinks(body.slice(offset, node.position?.end.offset), offset);
    return "url" in node && isLink(node) ? toPathLink(node.url, offset) : [];
  });
}

/**
 * Everything that may be a link, a hundred times faster than `parseLinks`: if all of these hold, the body's links do.
 * Undefined when a destination is written in a way that only the parser can read.
 */
export function scanLinks(body: string): Array<Omit<Link, "offset">> | undefined {
  if (!/\][(:\]]/.test(body)) return [];
  const prose = dropCodeSpans(dropFences(body));
  const links = findWikiLinks(prose, 0);
  for (const [match, url = "", next = ""] of prose.matchAll(DESTINATION)) {
    if (URL_START.test(url)) continue;
    const isWhole = next === ")" ? match[1] === "(" : /^[ \t\n]?$/.test(next) && url !== "";
    if (!isWhole) return undefined;
    links.push(...toPathLink(url, 0));
  }
  return links;
}

function findWikiLinks(text: string, start: number): Link[] {
  const links: Link[] = [];
  for (const { 1: inner = "", index } of text.matchAll(WIKI_LINK)) {
    // In a table the bar before a label is escaped.
    const target = inner.split(/\\?\||#/, 1)[0]?.trim();
    if (target && text[index - 1] !== "\\") links.push({ kind: "wiki", target, offset: start + index });
  }
  return links;
}

function toPathLink(url: string, offset: number): Link[] {
  const target = URL_START.test(url) ? "" : decodePath(url.split(/[#?]/, 1)[0] ?? "");
  return target === "" ? [] : [{ kind: "path", target, offset }];
}

export function decodePath(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    // A bare % is part of the name.
    return path;
  }
}

/** Leaves the text whole unless every fence starts its line, outside any list, quote or HTML. */
function dropFences(text: string): string {
  let prose = "";
  let from = 0;
  let opening: string | undefined;
  for (const { 0: mark, index } of text.matchAll(FENCE_MARK)) {
    if (index > 0 && text[index - 1] !== "\n") return text;
    const lineEnd = text.indexOf("\n", index);
    const info = text.slice(index + mark.length, lineEnd < 0 ? undefined : lineEnd);
    if (opening === undefined) {
      const before = text.slice(from, index);
      if (info.includes("`") || /^ {0,3}</m.test(before)) return text;
      prose += `${before}\n`;
      opening = mark;
    } else if (mark.startsWith(opening) && /^[ \t]*$/.test(info)) {
      from = index + mark.length;
      opening = undefined;
    }
  }
  return opening === undefined ? prose + text.slice(from) : prose;
}

/** Leaves the text whole unless every backtick plainly pairs with the next on its line. */
function dropCodeSpans(text: string): string {
  if (text.includes("``") || text.includes("\\`")) return text;
  const prose = text.replace(CODE_SPAN, "\0");
  // In HTML, a destination or a title, a backtick opens no code.
  return prose.includes("`") || /(?:<|\][(:])[^\n>)\]<]*\0/.test(prose) ? text : prose;
}
