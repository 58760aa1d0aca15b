import type { Brackets } from "./brackets.js";
import { lineStart } from "./definition.js";

const ENDS_UNFINISHED = /(?:[=|&?:.\\<]|=>|->|[^+]\+|\s[*/-]|\bwhere)$/;
const STARTS_WITH_OPERATOR = /^(?:[|&?:>]|\.(?!\.)|=)/;
const STARTS_AS_HEADER = /^(?:\{|->|[+]|(?:where|extends|implements|throws)\b)/;
const ANNOTATION = /^(?:@[\w.]+|#?\[|template\s*<)/;
const SPACE = /\s*/y;

/** Where the statement that starts at an offset of masked code ends. */
export function statementEnd(code: string, { partners }: Brackets, start: number, endsAtComma: boolean): number {
  let end = start;
  let hasWhere = false;
  let angles = 0;
  for (let offset = start; offset < code.length; offset += 1) {
    const character = code.charAt(offset);
    if (character === ";" || (character === "," && endsAtComma && angles <= 0)) return offset + 1;
    if (")]}".includes(character)) break;
    if (character === "\n") {
      const next = skipSpace(code, offset);
      const [before, after] = [code.slice(Math.max(start, end - 6), end), code.slice(next, next + 12)];
      const isInHeader = !before.endsWith("}") && (hasWhere || before.endsWith(",") || STARTS_AS_HEADER.test(after));
      if (!isInHeader && !ENDS_UNFINISHED.test(before) && !STARTS_WITH_OPERATOR.test(after)) break;
      hasWhere ||= /^where\b/.test(after);
      offset = next - 1;
    } else if (character.trim() !== "") {
      if (character === "<" && /\w/.test(code.charAt(offset - 1))) angles += 1;
      if (character === ">" && code[offset - 1] !== "=" && angles > 0) angles -= 1;
      offset = partners.get(offset) ?? offset;
      end = offset + 1;
    }
  }
  return end;
}

/** Moves a definition's start up over its decorators and attributes, which are part of what it does. */
export function annotatedStart(code: string, { partners }: Brackets, start: number): number {
  let first = start;
  for (;;) {
    let last = first - 1;
    while (last >= 0 && code.charAt(last).trim() === "") last -= 1;
    if (last < 0 || !/[\w)\]>]/.test(code.charAt(last)) || !code.slice(last, first).includes("\n")) return first;
    const above = skipSpace(code, lineStart(code, partners.get(last) ?? last));
    const head = code.slice(above, partners.get(last) ?? last + 1);
    // `@Input() name: string` is a member of its own.
    if (!ANNOTATION.test(code.slice(above, above + 12)) || /^@[\w.]+(?:\(.*\))? +\w/.test(head)) return first;
    first = above;
  }
}

export function skipSpace(code: string, offset: number): number {
  SPACE.lastIndex = offset;
  return offset + (SPACE.exec(code)?.[0].length ?? 0);
}
