import stringWidth from "string-width";

// Memory is other people's text: nothing in it may move the cursor or reorder a line.
const CONTROL = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const NARROW = /^[ -~─…·]*$/;
const graphemes = new Intl.Segmenter();
/** No line needs more code units for each of its cells, so a huge value is never measured whole. */
const UNITS_PER_CELL = 16;

export function inert(text: string): string {
  return text.replace(CONTROL, (character) => (/\s/.test(character) ? " " : "�"));
}

/** Each key redraws the screen, and measuring anything but ASCII is slow, so characters are remembered. */
const measured = new Map<string, number>();

function cellsOf(character: string): number {
  const cells = measured.get(character) ?? stringWidth(character);
  measured.set(character, cells);
  return cells;
}

export function widthOf(text: string): number {
  if (NARROW.test(text)) return text.length;
  return [...graphemes.segment(text)].reduce((sum, { segment }) => sum + cellsOf(segment), 0);
}

/** The longest start of a text that fits in some cells. It never splits a character. */
function head(text: string, width: number): string {
  if (NARROW.test(text)) return text.slice(0, Math.max(0, width));
  let [used, end] = [0, 0];
  for (const { segment } of graphemes.segment(text.slice(0, Math.max(0, width) * UNITS_PER_CELL))) {
    used += cellsOf(segment);
    if (used > width) break;
    end += segment.length;
  }
  return text.slice(0, end);
}

/** Exactly `width` cells of harmless text: padded, or cut with an ellipsis. */
export function fit(raw: string, width: number): string {
  if (width <= 0) return "";
  const text = inert(raw);
  const shown = head(text, width) === text ? text : `${head(text, width - 1)}…`;
  return shown + " ".repeat(Math.max(0, width - widthOf(shown)));
}

/** As `fit`, but it keeps the end, which is what tells paths apart. */
export function fitEnd(raw: string, width: number): string {
  const reverse = (text: string): string =>
    Array.from(graphemes.segment(text), ({ segment }) => segment)
      .reverse()
      .join("");
  const text = inert(raw);
  return fit(widthOf(text) <= width ? text : `…${reverse(head(reverse(text), width - 1))}`, width);
}

/** Breaks at spaces where there are any, and indents what runs over. */
export function wrap(raw: string, width: number, indent = 0): string[] {
  const margin = " ".repeat(indent * 2 < width ? indent : 0);
  const lines: string[] = [];
  let rest = inert(raw);
  for (let line = head(rest, width); line !== rest && line.trim() !== ""; line = head(rest, width)) {
    const space = rest.lastIndexOf(" ", line.length);
    const end = space > Math.max(margin.length, line.length / 2) ? space : line.length;
    lines.push(rest.slice(0, end));
    rest = margin + rest.slice(end).trimStart();
  }
  return [...lines, rest];
}
