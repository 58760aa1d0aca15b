import { isUtf8 } from "node:buffer";
import { detectFormat, toLf } from "../../../text/encoding.js";
import { MemrepoError } from "../../../text/errors.js";
import { positionAt } from "../../../text/lines.js";
import { LEGACY_ENCODINGS } from "./legacy-encodings.js";

export interface Decoded {
  text: string;
  /** The legacy encoding that it was read in. */
  encoding?: string;
}

/** By how much the best reading must beat the next. */
const LEAD = 0.2;
const CHARACTERS_PER_ZERO = 500;
const LINE_LAYOUT = /^[ \u00a0]*(?:(?:#{1,6}|[-*+>]|\d+[.)]|[\w-]+:)[ \u00a0])?/gm;
const WAY_ON = "Name its encoding with --encoding, or save it as UTF-8.";

export function assertKnownEncoding(encoding: string): void {
  try {
    new TextDecoder(encoding);
  } catch {
    const known = LEGACY_ENCODINGS.map(({ name }) => name).join(", ");
    throw new MemrepoError("invalid-option", `Unknown encoding "${encoding}"; use a name such as: ${known}.`);
  }
}

/** A file's text with `\n` line ends. `chosen` is the user's word for files that are not Unicode. */
export function decodeSource(bytes: Buffer, name: string, chosen?: string): Decoded {
  const decoded = decodeAny(bytes, name, chosen);
  if (decoded.text.includes("\0") && !hasStrayZeros(decoded.text))
    throw refusal(name, "is not text, or is UTF-32. Save it as UTF-8.");
  const text = toLf(decoded.text.replace(/^\uFEFF+/, ""));
  // Text copied from a web page has no-break spaces where Markdown needs plain ones.
  return { ...decoded, text: text.replace(LINE_LAYOUT, (layout) => layout.replaceAll("\u00a0", " ")) };
}

/** As a crash or a fixed-width export leaves them. They are removed later, with the other control characters. */
function hasStrayZeros(text: string): boolean {
  return (text.match(/\0+/g) ?? []).length <= 1 + text.length / CHARACTERS_PER_ZERO;
}

function decodeAny(bytes: Buffer, name: string, chosen: string | undefined): Decoded {
  const { encoding, hasBom } = detectFormat(bytes);
  const unicode = hasBom || encoding !== "utf-8" ? encoding : findUnmarked(bytes);
  if (unicode === "utf-8" && bytes.includes("\x1b$B")) return decodeAs(bytes, name, "ISO-2022-JP");
  if (unicode) return { text: decodeAs(bytes, name, unicode).text };
  return chosen ? decodeAs(bytes, name, chosen) : detect(bytes, name);
}

/** UTF-16 that opens with CJK shows itself only later, by the zero beside each ASCII character. */
function findUnmarked(bytes: Buffer): string | undefined {
  if (!bytes.includes(0)) return findUtf8(bytes);
  const isText = (encoding: string): boolean =>
    /^(?=[^\n]*\n)[\P{C}\t\r\n\u200d]*$/u.test(tryDecode(bytes, encoding) ?? "");
  return (
    ["utf-16le", "utf-16be"].find(isText) ?? (hasStrayZeros(bytes.toString("latin1")) ? findUtf8(bytes) : "latin1")
  );
}

function findUtf8(bytes: Buffer): string | undefined {
  return isUtf8(bytes) ? "utf-8" : undefined;
}

function decodeAs(bytes: Buffer, name: string, encoding: string): Decoded {
  const text = tryDecode(bytes, encoding);
  if (text !== undefined) return { text, encoding };
  throw refusal(name, `is not valid ${encoding.toUpperCase()}. Open it in an editor and save it as UTF-8.`);
}

function detect(bytes: Buffer, name: string): Decoded {
  const asUtf8 = bytes.toString();
  const damaged = asUtf8.split("\uFFFD").length - 1;
  if ((asUtf8.match(/[^\0-\x7f\uFFFD]/g) ?? []).length >= damaged) {
    const { line } = positionAt(asUtf8, asUtf8.indexOf("\uFFFD"));
    throw refusal(name, `seems to be UTF-8 with other bytes in it, first on line ${line}. Mend that line. ${WAY_ON}`);
  }
  const readings = LEGACY_ENCODINGS.flatMap((encoding) => {
    const text = tryDecode(bytes, encoding.label ?? encoding.name);
    return text === undefined ? [] : [{ ...encoding, text, score: encoding.plausibility(text) }];
  }).sort((one, other) => other.score - one.score);
  const [best, next] = readings;
  if (best && best.score >= best.sureFrom && best.score - (next?.score ?? 0) >= LEAD) {
    return { text: best.text, encoding: best.name };
  }
  const likely = readings
    .filter(({ score, name }) => score > 0 || name !== "Windows-1252")
    .map((reading) => reading.name);
  const guess = [...likely, "another code page, such as Windows-1250 or Windows-1251"].join(" or ");
  throw refusal(name, `is not UTF-8, and its encoding is not certain: it may be ${guess}. ${WAY_ON}`);
}

function tryDecode(bytes: Buffer, encoding: string): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Without `stream`, some releases of Node read Windows-1252 as Latin-1, and lose its quotes and dashes.
    return decoder.decode(bytes, { stream: true }) + decoder.decode();
  } catch {
    return undefined;
  }
}

function refusal(name: string, cause: string): MemrepoError {
  return new MemrepoError("unknown-encoding", `${name} ${cause}`);
}
