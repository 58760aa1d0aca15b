import type { Definition } from "./definition.js";

const KIND = "table|view|function|procedure|index|trigger|type|sequence|schema|policy|domain";
const NAME = /(?:[\p{L}\p{N}_$."`[\]])+/u.source;
const CREATE = new RegExp(
  String.raw`\bcreate\s+(?:\w+\s+){0,4}?(?:${KIND})\s+(?:concurrently\s+)?(?:if\s+not\s+exists\s+)?(${NAME})`,
  "giu",
);
const BLOCK_WORD = /;|^go$|\bend\s+(?:if|loop|while|repeat)\b|\b(?:begin|case|end(?:\s+case)?|create)\b/gim;

/** The `CREATE` statements of masked SQL. */
export function outlineSql(code: string): Definition[] {
  return [...code.matchAll(CREATE)].map(({ 0: head, 1: qualified = "", index }) => {
    const [name = "", receiver] = qualified
      .replace(/["`[\]]/g, "")
      .split(".")
      .reverse();
    return { name, receiver, start: index, end: createEnd(code, index + head.length) };
  });
}

// A routine's body has semicolons of its own.
function createEnd(code: string, offset: number): number {
  let depth = 0;
  BLOCK_WORD.lastIndex = offset;
  for (let match = BLOCK_WORD.exec(code); match; match = BLOCK_WORD.exec(code)) {
    const word = match[0].toLowerCase();
    if (word === "begin" || word === "case") depth += 1;
    else if (/^end(?:\s+case)?$/.test(word)) depth -= 1;
    else if (depth <= 0 && word === ";") return match.index + 1;
    else if (depth <= 0 && (word === "go" || word === "create")) return code.slice(0, match.index).trimEnd().length;
  }
  return code.trimEnd().length;
}
