import { isUtf8 } from "node:buffer";
import { detect } from "jschardet";
import { decodeText, detectFormat, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";

export interface Decoded {
  text: string;
  /** The legacy encoding that it was read in. */
  encoding?: string;
}

/** By the detector's name: the name that people know, and TextDecoder's. */
const ENCODINGS: Record<string, [shown: string, label: string]> = {
  GB18030: ["GBK", "gb18030"],
  Big5: ["Big5", "big5"],
  CP932: ["Shift-JIS", "shift_jis"],
  "EUC-JP": ["EUC-JP", "euc-jp"],
  "ISO-2022-JP": ["ISO-2022-JP", "iso-2022-jp"],
  CP949: ["EUC-KR", "euc-kr"],
  "Windows-1252": ["Windows-1252", "windows-1252"],
  "utf-16-le": ["UTF-16", "utf-16le"],
  "utf-16-be": ["UTF-16", "utf-16be"],
};
const LEAST_CONFIDENCE = 0.05;
const JIS_ESCAPE = "\x1b$B";
const CHARACTERS_PER_ZERO = 500;
const LINE_LAYOUT = /^[ \u00a0]*(?:(?:#{1,6}|[-*+>]|\d+[.)]|[\w-]+:)[ \u00a0])?/gm;
const WAY_ON = "Name its encoding with --encoding, or save it as UTF-8.";

export function assertKnownEncoding(encoding: string): void {
  try {
    new TextDecoder(encoding);
  } catch {
    throw new MemrepoError(
      "invalid-option",
      `Unknown encoding "${encoding}"; use a name such as: gbk, big5, shift_jis, euc-kr, windows-1252.`,
    );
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

/** A crash or a fixed-width export leaves a few zeros. They are removed later, with the other control characters. */
function hasStrayZeros(text: string): boolean {
  return (text.match(/\0+/g) ?? []).length <= 1 + text.length / CHARACTERS_PER_ZERO;
}

function decodeAny(bytes: Buffer, name: string, chosen: string | undefined): Decoded {
  const { encoding: unicode, hasBom } = detectFormat(bytes);
  if (hasBom || unicode !== "utf-8" || (isUtf8(bytes) && !bytes.includes(JIS_ESCAPE)))
    return { text: decodeText(bytes, name) };
  const { encoding: found, confidence } = detect(bytes, {
    minimumThreshold: 0,
    detectEncodings: Object.keys(ENCODINGS),
  });
  const [shown, label] = chosen ? [chosen, chosen] : (ENCODINGS[found ?? ""] ?? []);
  if (!label || (!chosen && confidence < LEAST_CONFIDENCE)) {
    throw refusal(
      name,
      `is not UTF-8, and its encoding is not certain: it may be ${shown ?? "no text at all"}. ${WAY_ON}`,
    );
  }
  try {
    const decoder = new TextDecoder(label, { fatal: true });
    // Without `stream`, some releases of Node read Windows-1252 as Latin-1, and lose its quotes and dashes.
    return { text: decoder.decode(bytes, { stream: true }) + decoder.decode(), encoding: shown };
  } catch {
    throw refusal(name, `is not valid ${shown}. ${WAY_ON}`);
  }
}

function refusal(name: string, cause: string): MemrepoError {
  return new MemrepoError("unknown-encoding", `${name} ${cause}`);
}
