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
const LINK_MARK = /\][(:\]]/;
const WIKI_LINK = /\[\[(?!\s)([^[\]\n]{1,300})\]\](?!\()/g;
const URL_START = /^(?:[a-z][a-z\d+.-]{0,31}:|\/\/)/i;
/** What follows the `](` of a link or the `]:` of a definition, up to the first character that may end it. */
const DESTINATION = /\][(:]\s{0,40}([^\s()<\]\\&]*)(?=(.?))/gs;
const PLAIN_FENCE = /^```[^`\n]*\n(?:(?!```)[\s\S])*^```$/gm;
/** Only another fence or a block of HTML can keep a plain fence from being one. */
const MAY_HIDE_FENCE = /```|~~~|^ {0,3}</m;

/** The links of a Markdown body, exactly. Undefined when it cannot be parsed in time. */
export function parseLinks(body: string): Link[] | undefined {
  if (!LINK_MARK.test(body)) return [];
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
 * Everything that may be a link, in most code too, a hundred times faster than `parseLinks`: if all of these hold, the body's links do.
 * Undefined when a destination is written in a way that only the parser can read.
 */
export function scanLinks(whole: string): Array<Omit<Link, "offset">> | undefined {
  if (!LINK_MARK.test(whole)) return [];
  // Code such as `handlers[name](event)` is common, and would send its file to the parser.
  const prose = whole.replace(PLAIN_FENCE, "");
  const body = MAY_HIDE_FENCE.test(prose) ? whole : prose;
  const links = findWikiLinks(body, 0);
  for (const [match, url = "", next = ""] of body.matchAll(DESTINATION)) {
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
