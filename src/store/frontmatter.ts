/** Offsets into a Markdown file's text. The header is the YAML between the two `---` lines. */
export type Frontmatter =
  | { kind: "none" | "unclosed"; bodyStart: 0 }
  | { kind: "closed"; headerStart: number; headerEnd: number; bodyStart: number };

// Blank lines above the header are a common slip, and the meaning is clear.
const OPENING = /^\s*---[ \t]*(?:\r\n|\n|\r)/;
const CLOSING = /[\r\n](?:---|\.\.\.)[ \t]*(?:\r\n|\n|\r|$)/g;

export function findFrontmatter(text: string): Frontmatter {
  const headerStart = OPENING.exec(text)?.[0].length;
  if (headerStart === undefined) return { kind: "none", bodyStart: 0 };
  CLOSING.lastIndex = headerStart - 1;
  const closing = CLOSING.exec(text);
  if (closing === null) return { kind: "unclosed", bodyStart: 0 };
  return { kind: "closed", headerStart, headerEnd: closing.index + 1, bodyStart: closing.index + closing[0].length };
}
