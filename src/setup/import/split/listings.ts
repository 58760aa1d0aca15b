import { readFence } from "./fences.js";
import { toPlain, unwrap } from "./wording.js";

const COMMENT = /^(?:#+|\/\/+|\/\*+|--) +(?=\S)/;
const SHELL = /^(?:(?:ba|z|fi)?sh|shell|console|powershell|pwsh|cmd)\b/i;
const DIAGRAM = /^\s*(?:graph|flowchart) [A-Z]{2}\s*$/m;
const DIAGRAM_LABEL = /[[{]"?([^[\]{}"\n]{2,40})"?[\]}]/g;
const TREE_ENTRY = /^([│| ]*)[├└][─→]+ ?(\S+)/;

/** The cells that have words, row by row, the header first. */
export function readTable(table: string): string[][] {
  const rows = table.split("\n").map((row) => row.split(/(?<!\\)\|/).map(toPlain));
  return rows.map((cells) => cells.filter((cell) => /[\p{L}\p{N}]/u.test(cell))).filter((cells) => cells.length > 0);
}

export function isDiagram(text: string): boolean {
  return DIAGRAM.test(text);
}

export function isShell(code: string): boolean {
  return SHELL.test(readFence(code.split("\n", 1)[0] ?? "")?.info ?? "");
}

/** What says most in a listing: a diagram's labels, a tree's top entries, commands, comments, or outermost lines. */
export function listCodePoints(code: string): string[] {
  if (isDiagram(code)) {
    const labels = [...code.matchAll(DIAGRAM_LABEL)].map(([, label = ""]) => label.replace(/<br.*/i, ""));
    return [[...new Set(labels)].join(", ")];
  }
  const lines = code.split("\n").filter((line) => /\p{L}/u.test(line) && !readFence(line));
  const entries = lines.map((line) => TREE_ENTRY.exec(line)).filter((entry) => entry !== null);
  const top = entries.filter((entry) => entry[1] === entries[0]?.[1]);
  if (entries.length > 1) return [(top.length > 2 ? top : entries).map((entry) => entry[2]).join(", ")];

  const comments = lines.map((line) => line.trim()).filter((line) => COMMENT.test(line));
  if (comments.length > 1 && !isShell(code)) return comments.map((line) => toPlain(line.replace(COMMENT, "")));
  const statements = lines.filter((line) => !COMMENT.test(line.trim()));
  const outermost = statements.filter((line) => !/^(?:\s|import |<\/)/.test(line));
  return (outermost.length > 1 ? outermost : statements).map((line) => {
    const bare = unwrap(line).replace(/ # .*| ?[{([,;\\]$/, "");
    return bare.includes("`") ? bare : `\`${bare}\``;
  });
}
