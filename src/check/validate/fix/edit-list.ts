import { isNode } from "yaml";
import { editText } from "../../../store/edit-fields.js";
import { findFrontmatter } from "../../../store/frontmatter.js";
import { parseYamlDocument } from "../../../store/yaml/read.js";
import { writeValue } from "../../../store/yaml/write.js";
import type { FieldPath } from "../rule.js";

/** Changes one item of a list, and keeps the list's layout and comments. */
export function replaceItem(bytes: Buffer, at: FieldPath, value: string): Buffer {
  return editValue(bytes, at, () => writeValue("", value, true));
}

/** Makes a field's map the only item of a list. */
export function wrapInList(bytes: Buffer, name: string): Buffer {
  return editValue(bytes, [name], (map) =>
    map.startsWith("{") ? `[${map}]` : `- ${map.replace(/[\r\n](?=[ \t])/g, "$&  ")}`,
  );
}

function editValue(bytes: Buffer, at: FieldPath, edit: (typed: string) => string): Buffer {
  return editText(bytes, (text) => {
    const frontmatter = findFrontmatter(text);
    if (frontmatter.kind !== "closed") return text;
    const { headerStart, headerEnd } = frontmatter;
    // The parser does not know a lone CR as a line end; the swap keeps every offset.
    const node = parseYamlDocument(text.slice(headerStart, headerEnd).replace(/\r(?!\n)/g, "\n")).getIn(at, true);
    if (!isNode(node) || !node.range) return text;
    const start = headerStart + node.range[0];
    const typed = text.slice(start, headerStart + node.range[1]).trimEnd();
    return text.slice(0, start) + edit(typed) + text.slice(start + typed.length);
  });
}
