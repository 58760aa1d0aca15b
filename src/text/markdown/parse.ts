import { type Context, createContext, Script } from "node:vm";
import type { Nodes, Root } from "mdast";
import remarkParse from "remark-parse";
import { unified } from "unified";

const CALL_PARSE = new Script("parse()");
const parser = unified().use(remarkParse);
let context: Context | undefined;

/**
 * The CommonMark tree of a body: cut the frontmatter off first, with `findFrontmatter`.
 * Undefined when it is too long or too nested to parse in time; say so to the user.
 */
export function parseMarkdown(text: string, limitMs = 1000): Root | undefined {
  context ??= createContext();
  context.parse = (): Root => parser.parse(text);
  try {
    // The parser is super-linear on nested lists, quotes and brackets, so a size limit would not bound it.
    return CALL_PARSE.runInContext(context, { timeout: limitMs });
  } catch (error) {
    const { code, name } = error as NodeJS.ErrnoException;
    if (code === "ERR_SCRIPT_EXECUTION_TIMEOUT" || name === "RangeError") return undefined;
    throw error;
  }
}

/** Every node, in the order of the text. No recursion, since a tree may be deeper than the stack. */
export function listNodes(tree: Root): Nodes[] {
  const nodes: Nodes[] = [];
  const pending: Nodes[] = [tree];
  for (let node = pending.pop(); node; node = pending.pop()) {
    nodes.push(node);
    if ("children" in node) for (const child of node.children.toReversed()) pending.push(child);
  }
  return nodes;
}
