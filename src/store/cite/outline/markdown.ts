import { findFrontmatter } from "../../frontmatter.js";
import { type Definition, filledLines } from "./definition.js";

/** Each heading's section, down to the next heading of its level or above. */
export function outlineMarkdown(text: string): Definition[] {
  const { bodyStart } = findFrontmatter(text);
  const lines = filledLines(text).filter(({ start }) => start >= bodyStart);
  const sections: Definition[] = [];
  let open: Array<{ level: number; section: Definition }> = [];
  let fence: string | undefined;
  for (const [index, line] of lines.entries()) {
    const end = line.start + line.text.length;
    const next = lines[index + 1];
    const underline = next?.start === end + 1 ? /^(?:=+|-{2,})$/.exec(next.text)?.[0] : undefined;
    const hashes = /^#{1,6}(?=\s)/.exec(line.text)?.[0].length ?? 0;
    const level = hashes || (underline ? 1 + Number(underline.startsWith("-")) : 0);
    const marks = /^(?:`{3,}(?!.*`)|~{3,})/.exec(line.text)?.[0];
    if (fence) fence = marks === line.text && marks.startsWith(fence) ? undefined : fence;
    else if (marks) fence = marks;
    else if (level > 0 && line.indent < 4) {
      const section = { name: line.text.slice(hashes).replace(/ #+$/, "").trim(), start: line.start, end };
      open = [...open.filter((outer) => outer.level < level), { level, section }];
      sections.push(section);
    }
    for (const { section } of open) section.end = end;
  }
  return sections;
}

/** A heading as typed and its anchor on a forge come to the same. */
export function headingKey(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "") || name;
}
