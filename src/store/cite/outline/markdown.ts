import { listNodes, parseMarkdown, sourceOf } from "../../../text/markdown/parse.js";
import type { Definition } from "./definition.js";

const PARSE_LIMIT_MS = 3000;

/** Each heading's section, down to the next heading of its level or above. */
export function outlineMarkdown(text: string): Definition[] {
  const tree = parseMarkdown(text, PARSE_LIMIT_MS, "file");
  const headings = (tree ? listNodes(tree) : []).filter((node) => node.type === "heading");
  return headings.map((heading, at) => {
    const next = headings.find(({ depth }, later) => later > at && depth <= heading.depth);
    return {
      name: heading.children.map((child) => sourceOf(text, child)).join(""),
      start: heading.position?.start.offset ?? 0,
      end: text.slice(0, next?.position?.start.offset).trimEnd().length,
    };
  });
}

/** A heading as typed and its anchor on a forge come to the same. */
export function headingKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name;
}
