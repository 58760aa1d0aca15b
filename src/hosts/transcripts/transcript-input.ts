import { createReadStream, statSync } from "node:fs";
import { resolve } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { detectFormat } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";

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
