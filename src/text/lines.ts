export interface Position {
  line: number;
  column: number;
}

/** The 1-based line and column of an offset. */
export function positionAt(text: string, offset: number): Position {
  let line = 1;
  let lineStart = 0;
  for (let end = text.indexOf("\n"); end !== -1 && end < offset; end = text.indexOf("\n", end + 1)) {
    line += 1;
    lineStart = end + 1;
  }
  return { line, column: offset - lineStart + 1 };
}

export function oneLine(text: string): string {
  return text.replace(/[\s\u0085]+/g, " ").trim();
}

/** One line of at most `length` characters, cut at a word where the script has spaces. */
export function shorten(text: string, length: number): string {
  const characters = [...oneLine(text.trimStart().slice(0, length * 8))];
  if (characters.length <= length) return characters.join("");
  const head = characters.slice(0, length - 1).join("");
  const lastSpace = head.lastIndexOf(" ");
  return `${lastSpace > head.length * 0.6 ? head.slice(0, lastSpace) : head}…`;
}

/** `1 file`, `2 files`. */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}

/** An order that is the same in every locale. */
export function byCodeUnit(first: string, second: string): number {
  return first < second ? -1 : Number(first > second);
}

/** Where a merge left its markers. Those in a fenced block are an example. */
export function findMergeMarkers(text: string): number | undefined {
  const start = text.includes("<<<<<<<") ? text.search(/^<{7}(?: |$)/m) : -1;
  const isFenced = (text.slice(0, Math.max(0, start)).match(/^ {0,3}(?:```|~~~)/gm)?.length ?? 0) % 2 === 1;
  return start !== -1 && !isFenced && /^>{7}(?: |$)/m.test(text.slice(start)) ? start : undefined;
}

/** Fills each `{{name}}` in one pass, so that a value is never read as a template itself. */
export function fillTemplate(template: string, values: Readonly<Record<string, string>>): string {
  return template.replace(/\{\{(\w+)\}\}/g, (placeholder, name: string) => values[name] ?? placeholder);
}

// Hosts write injected context into their transcripts. These lines let capture leave ours out again.
// They are not XML, because Gemini CLI escapes angle brackets.
export const CONTEXT_BEGIN = "[memrepo:begin]";
export const CONTEXT_END = "[memrepo:end]";

/** Text that quotes our frame must not end it early. */
export function defuse(text: string): string {
  return text.replaceAll(CONTEXT_BEGIN, "[memrepo begin]").replaceAll(CONTEXT_END, "[memrepo end]");
}
