import type { Nodes, Root } from "mdast";
import remarkFrontmatter from "remark-frontmatter";
import remarkParse from "remark-parse";
import { unified } from "unified";
import { runInTime } from "../run-in-time.js";

const PARSERS = { body: unified().use(remarkParse), file: unified().use(remarkParse).use(remarkFrontmatter) };

/**
 * The CommonMark tree of a body, or of a whole file with its header.
 * Undefined when it is too long or too nested to parse in time; say so to the user.
 */
export function parseMarkdown(text: string, limitMs = 1000, kind: "body" | "file" = "body"): Root | undefined {
  // The parser is super-linear on nested lists, quotes and brackets, so a size limit would not bound it.
  return runInTime(() => PARSERS[kind].parse(text), limitMs);
}

/** Every node, in the order of the text. No recursion, since a tree may be deeper than the stack. */
export function listNodes(tree: Nodes): Nodes[] {
  const nodes: Nodes[] = [];
  const pending: Nodes[] = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return nodes;
}

/** A node's text as it was typed. */
export function sourceOf(text: string, { position }: Nodes): string {
  return text.slice(position?.start.offset, position?.end.offset);
}

/** The text with spaces in place of its fenced code, so that offsets and lines stay. */
export function blankFences(text: string): string {
  const tree = /```|~~~/.test(text) ? parseMarkdown(text) : undefined;
  let blanked = text;
  for (const node of tree ? listNodes(tree) : []) {
    const code = node.type === "code" ? sourceOf(text, node) : "";
    const start = node.position?.start.offset ?? 0;
    if (/^[`~]/.test(code))
      blanked = blanked.slice(0, start) + code.replace(/[^\r\n]/g, " ") + blanked.slice(start + code.length);
  }
  return blanked;
}
