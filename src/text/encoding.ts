import { isUtf8 } from "node:buffer";
import { MemrepoError } from "./errors.js";

export interface TextFormat {
  encoding: "utf-8" | "utf-16le" | "utf-16be";
  hasBom: boolean;
}

/** Needs only the first few bytes of a file. */
export function detectFormat(bytes: Uint8Array): TextFormat {
  const [first, second, third, fourth] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return { encoding: "utf-8", hasBom: true };
  if (first === 0xff && second === 0xfe) return { encoding: "utf-16le", hasBom: true };
  if (first === 0xfe && second === 0xff) return { encoding: "utf-16be", hasBom: true };
  // Markdown, YAML and JSON open with ASCII, so UTF-16 without a mark shows as alternating zeros.
  if (first && second === 0 && third && fourth === 0) return { encoding: "utf-16le", hasBom: false };
  if (first === 0 && second && third === 0 && fourth) return { encoding: "utf-16be", hasBom: false };
  return { encoding: "utf-8", hasBom: false };
}

/** A file's text without its BOM; line ends stay as they are. `name` is for the error message. */
export function decodeText(bytes: Buffer, name: string): string {
  const { encoding, hasBom } = detectFormat(bytes);
  if (encoding === "utf-8") {
    if (isUtf8(bytes)) return bytes.toString("utf8", hasBom ? 3 : 0);
  } else if (bytes.length % 2 === 0) {
    const littleEndian = encoding === "utf-16le" ? bytes : Buffer.from(bytes).swap16();
    return littleEndian.toString("utf16le", hasBom ? 2 : 0);
  }
  throw new MemrepoError(
    "unknown-encoding",
    `${name} is not valid ${encoding.toUpperCase()}; it may be in a legacy encoding such as GBK, Shift-JIS or Windows-1252. Save it as UTF-8.`,
  );
}

export function encodeText(text: string, { encoding, hasBom }: TextFormat): Buffer {
  const marked = hasBom ? `\uFEFF${text}` : text;
  if (encoding === "utf-8") return Buffer.from(marked);
  const littleEndian = Buffer.from(marked, "utf16le");
  return encoding === "utf-16le" ? littleEndian : littleEndian.swap16();
}

export function toLf(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

export function detectLineEnd(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}
