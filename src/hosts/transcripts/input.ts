import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { detectFormat } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { LIMITS } from "../../text/limits.js";

const REPLACEMENT = "\ufffd";
const BYTES_TO_DETECT = 4;

interface Decoder {
  write(bytes: Buffer): string;
  end(): string;
}

/** A transcript file, or standard input for `-`, as chunks of text. */
export class TranscriptInput implements AsyncIterable<string> {
  /** Absolute; undefined for standard input. */
  readonly file: string | undefined;
  readonly label: string;
  #hasInvalidBytes = false;

  constructor(source: string) {
    this.file = source === "-" ? undefined : resolve(source);
    this.label = source === "-" ? "Standard input" : source;
    const problem = findProblem(this.file);
    if (problem) throw new MemrepoError("no-transcript", `${this.label} ${problem}`);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    let decoder: Decoder | undefined;
    let opening = Buffer.alloc(0);
    const stream: AsyncIterable<Buffer> = this.file === undefined ? process.stdin : createReadStream(this.file);
    for await (const bytes of stream) {
      if (decoder) {
        yield this.#decode(decoder, bytes);
        continue;
      }
      opening = Buffer.concat([opening, bytes]);
      if (opening.length < BYTES_TO_DETECT) continue;
      decoder = createDecoder(opening);
      yield this.#decode(decoder, opening);
    }
    yield decoder ? decoder.end() : opening.toString();
  }

  /** Whether decoding damaged this text. A replacement character that was really typed does not count. */
  hasGarbled(text: string): boolean {
    return this.#hasInvalidBytes && text.includes(REPLACEMENT);
  }

  #decode(decoder: Decoder, bytes: Buffer): string {
    const text = decoder.write(bytes);
    // The first character may have begun in the chunk before.
    if (text.includes(REPLACEMENT, 1) && !bytes.includes(REPLACEMENT)) this.#hasInvalidBytes = true;
    return text;
  }
}

function findProblem(file: string | undefined): string | undefined {
  if (file === undefined)
    return process.stdin.isTTY ? "is a terminal. Pipe a transcript in, or name a file." : undefined;
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return "does not exist. Name a transcript file, or - for standard input.";
  return stats.isDirectory() ? "is a folder. Name one transcript file in it." : undefined;
}

function createDecoder(opening: Buffer): Decoder {
  const { encoding } = detectFormat(opening);
  if (encoding === "utf-8") return new StringDecoder("utf8");
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes, { stream: true }), end: () => decoder.decode() };
}

/** A top-level JSON object of a transcript, or why one could not be read. */
export type Piece = { line: number } & ({ record: JsonObject; cut: boolean } | { problem: string });

export type JsonObject = Record<string, unknown>;

const [NEWLINE, QUOTE, BACKSLASH, OPEN, CLOSE] = [...'\n"\\{}'].map((character) => character.charCodeAt(0));
const [COLON, COMMA, OPEN_LIST, CLOSE_LIST] = [...":,[]"].map((character) => character.charCodeAt(0));
const SPACE = " ".charCodeAt(0);
const BETWEEN_RECORDS = /[\s[\],]/;
const PLAIN_TEXT = /[^"\\\n]*/y;
export const NOT_JSON = "not valid JSON";

/**
 * Splits text, given in chunks, into its outermost JSON objects: JSON Lines and arrays alike, compact or
 * pretty-printed. Unlike a streaming parser it carries on after a torn line, and holds no value of unbounded size.
 */
export class RecordSplitter {
  #line = 1;
  #atLineStart = true;
  #skippingLine = false;
  #record: OpenRecord | undefined;

  *push(chunk: string): Generator<Piece> {
    let position = 0;
    while (position < chunk.length) {
      const newline = chunk.indexOf("\n", position);
      const end = newline === -1 ? chunk.length : newline + 1;
      yield* this.#pushLinePart(chunk.slice(position, end));
      this.#atLineStart = newline !== -1;
      if (this.#atLineStart) {
        this.#line++;
        this.#skippingLine = false;
      }
      position = end;
    }
  }

  *end(): Generator<Piece> {
    if (this.#record) yield { line: this.#record.line, problem: "cut off by the end of the file" };
  }

  *#pushLinePart(text: string): Generator<Piece> {
    if (this.#record && this.#atLineStart && text.startsWith("{") && !this.#record.mayHoldNextLine)
      yield this.#drop(this.#record);
    let position = 0;
    while (position < text.length && !this.#skippingLine) {
      if (this.#record) {
        position = this.#record.take(text, position);
        if (this.#record.state === "torn") yield this.#drop(this.#record);
        else if (this.#record.state === "closed") yield this.#close(this.#record);
      } else if (text.charCodeAt(position) === OPEN) {
        this.#record = new OpenRecord(this.#line);
      } else if (!BETWEEN_RECORDS.test(text.charAt(position++))) {
        this.#skippingLine = true;
        yield { line: this.#line, problem: NOT_JSON };
      }
    }
  }

  #drop({ line }: OpenRecord): Piece {
    this.#record = undefined;
    return { line, problem: NOT_JSON };
  }

  #close(open: OpenRecord): Piece {
    const { line, json, cut } = open;
    this.#record = undefined;
    if (json === undefined) return { line, problem: `over ${LIMITS.recordLength / 1e6} million characters` };
    try {
      return { line, record: JSON.parse(json), cut };
    } catch {
      return { line, problem: NOT_JSON };
    }
  }
}

/** Collects one object's text up to its closing brace. */
class OpenRecord {
  state: "open" | "closed" | "torn" = "open";
  /** Undefined once the record is too large to keep. */
  json: string | undefined = "";
  cut = false;
  #depth = 0;
  #openLists = 0;
  /** The last character outside strings and spacing. */
  #lastSign = 0;
  #isPretty = false;
  #escaped = false;
  /** Where in `json` the open string starts, or -1 outside strings. */
  #stringStart = -1;
  #droppingString = false;

  constructor(readonly line: number) {}

  /**
   * Whether a line that opens an object belongs to this record, or shows that it was torn. It belongs only to a
   * pretty-printed one, which has its brace alone on the first line, and only where JSON allows a value.
   */
  get mayHoldNextLine(): boolean {
    const isInList = this.#lastSign === OPEN_LIST || (this.#lastSign === COMMA && this.#openLists > 0);
    if (!isInList && this.#lastSign !== COLON) return false;
    // The answer is kept, since each look at the growing text would copy it.
    this.#isPretty ||= /^\{\s*\n\s*"/.test(this.json?.slice(0, 80) ?? "");
    return this.#isPretty;
  }

  /** Takes text from `start`, and returns the position where it stopped. */
  take(text: string, start: number): number {
    let kept = start;
    let position = start;
    while (position < text.length && this.state === "open") {
      const code = text.charCodeAt(position++);
      if (this.#stringStart === -1) {
        if (code > SPACE) this.#lastSign = code;
        if (code === QUOTE) this.#stringStart = (this.json?.length ?? 0) + position - kept;
        else if (code === OPEN) this.#depth++;
        else if (code === CLOSE && --this.#depth === 0) this.state = "closed";
        else if (code === OPEN_LIST) this.#openLists++;
        else if (code === CLOSE_LIST) this.#openLists--;
      } else if (code === NEWLINE) this.state = "torn";
      else if (this.#escaped) this.#escaped = false;
      else if (code === BACKSLASH) this.#escaped = true;
      else if (code === QUOTE) {
        if (this.#droppingString) kept = position - 1;
        this.#droppingString = false;
        this.#stringStart = -1;
      } else {
        // Most of a transcript is the inside of strings, which one match passes far quicker than this loop.
        PLAIN_TEXT.lastIndex = position;
        PLAIN_TEXT.test(text);
        position = PLAIN_TEXT.lastIndex;
      }
    }
    if (!this.#droppingString) this.#keep(text.slice(kept, position));
    return position;
  }

  #keep(text: string): void {
    if (this.json === undefined) return;
    this.json += text;
    if (this.#stringStart !== -1 && this.json.length - this.#stringStart > LIMITS.recordStringLength) {
      this.json = this.json.slice(0, findSafeCut(this.json, this.#stringStart));
      this.#droppingString = true;
      this.cut = true;
    }
    if (this.json.length > LIMITS.recordLength) this.json = undefined;
  }
}

/** Backs up to a break between words: half an escape is not JSON, and half a secret is not recognised. */
function findSafeCut(json: string, stringStart: number): number {
  for (let position = stringStart + LIMITS.recordStringLength; position > stringStart; position--) {
    const code = json.charCodeAt(position);
    const startsEscape = code === BACKSLASH && json.charCodeAt(position - 1) !== BACKSLASH;
    if (startsEscape || code <= 0x20 || (code > 0x7e && code < 0xdc00)) return position;
  }
  return stringStart;
}
