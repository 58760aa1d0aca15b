import { oneLine } from "../../text/lines.js";
import { listNodes, wordsOf } from "../../text/markdown/parse.js";
import { readBlocks, type Section, splitSections } from "../../text/markdown/sections.js";
import { splitSentences } from "../../text/sentences.js";
import type { InstructionFile } from "./files.js";
import { readHeader } from "./reach.js";
import { teamText } from "./team-text.js";

export interface InstructionSection extends Section {
  /** Its file and first line, as in `AGENTS.md:12`. */
  id: string;
  /** The number of the body's first line. The body has every line from there on, so a match has a line too. */
  bodyLine: number;
}

/** A paragraph, a list item or a row of a table. */
export interface Statement {
  /** As in `AGENTS.md:12`. */
  place: string;
  text: string;
  /** The words that announce its list, such as "Never:". They may turn its meaning round. */
  leadIn: string | undefined;
  /** The bold line that stands over its list like a heading. */
  label: string | undefined;
  /** The first row of a table, which names its columns. */
  isHeaderRow: boolean;
}

export function sectionsOf(file: InstructionFile): InstructionSection[] {
  const lines = ownLines(file);
  const { sections, skipped } = splitSections(lines.join("\n"), file.path);
  for (const { lines: range } of skipped) lines.fill("", range[0] - 1, range[1]);
  return sections.map((section) => {
    const [first, last] = section.lines;
    const own = lines.slice(first - 1, last);
    const start = Math.max(0, own.indexOf(section.body.split("\n", 1)[0] ?? ""));
    return { ...section, id: `${file.path}:${first}`, bodyLine: first + start, body: own.slice(start).join("\n") };
  });
}

const RULER = /^[|: -]*$/;

export function statementsOf(file: InstructionFile): Statement[] {
  const statements: Statement[] = [];
  let leads: Array<{ text: string; column: number }> = [];
  let label: string | undefined;
  for (const { node: block } of readBlocks(ownLines(file).join("\n"))) {
    if (block.type !== "list") [leads, label] = [[], undefined];
    for (const node of listNodes(block)) {
      if (node.type !== "paragraph" || !node.position) continue;
      const { line, column } = node.position.start;
      leads = leads.filter((lead) => lead.column < column);
      const words = wordsOf(node);
      // CommonMark reads a table as one paragraph.
      const rows = (words.startsWith("|") ? words.split("\n") : [words]).map(oneLine);
      for (const [row, text] of rows.entries()) {
        if (RULER.test(text)) continue;
        const isHeaderRow = RULER.test(rows[row + 1] ?? "x");
        statements.push({ place: `${file.path}:${line + row}`, text, leadIn: leads.at(-1)?.text, label, isHeaderRow });
        if (node === block && node.children.every(({ type }) => type === "strong")) label = text;
        if (/[:：]$/.test(text)) leads.push({ text: splitSentences(text).at(-1) ?? text, column });
      }
    }
  }
  return statements;
}

function ownLines({ text }: InstructionFile): string[] {
  const own = teamText(text).text;
  return own.split("\n").fill("", 0, readHeader(own).lines?.[1] ?? 0);
}
