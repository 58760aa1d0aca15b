import { count, shorten } from "../../text/lines.js";

/** Claude Code refuses a result of over 25,000 tokens. No token is shorter than a byte, and warnings need room. */
export const MAX_TEXT_BYTES = 20_000;
const MOST_WARNINGS = 4;
const WARNING_LENGTH = 280;

/** The text of a result, with its warnings, and with whatever is cut named. */
export function toText(text: string, warnings: readonly string[]): string {
  const notes = warnings.slice(0, MOST_WARNINGS).map((warning) => `warning: ${shorten(warning, WARNING_LENGTH)}`);
  if (warnings.length > MOST_WARNINGS) notes.push(`And ${count(warnings.length - MOST_WARNINGS, "more warning")}.`);
  return [withinCap(text.trimEnd()), ...notes].join("\n");
}

function withinCap(text: string): string {
  const size = Buffer.byteLength(text);
  if (size <= MAX_TEXT_BYTES) return text;
  const { read, written } = new TextEncoder().encodeInto(text, new Uint8Array(MAX_TEXT_BYTES));
  return `${text.slice(0, read)}\n[Cut: ${size - written} more bytes. Ask for less, or read the file.]`;
}
