import { decodeText, toLf } from "../../text/encoding.js";
import { MemrepoError } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { type Language, languageOf } from "./outline/languages.js";
import { indexSymbols, matchSymbol, type SymbolIndex, type SymbolMatch } from "./symbols.js";

const HASH_VERSION = "v1-";
// A hash ends in a few digits of its first line, so that a range is found again without hashing every window.
const ANCHOR_DIGITS = 4;
const SPAN_DIGITS = 12;

/** Line indexes from 0, both included. */
export type Range = readonly [first: number, last: number];

const parsed = new WeakMap<Buffer, CitedFile>();

/** A cited file. Each view of it is made once, and only when a citation needs it. */
export class CitedFile {
  /** Trimmed. */
  readonly lines: string[];
  readonly #text: string;
  readonly #language: Language;
  readonly #binary: Buffer | undefined;
  readonly #starts: number[];
  readonly #hashes = new Map<string, string>();
  readonly #symbols = new Map<string, SymbolMatch[]>();
  #outline: SymbolIndex | undefined;
  #depths: Map<number, number> | undefined;
  #anchors: string[] | undefined;

  static of(path: string, bytes: Buffer): CitedFile {
    const known = parsed.get(bytes);
    const language = languageOf(path);
    const source = known && known.#language === language ? known : new CitedFile(bytes, language);
    parsed.set(bytes, source);
    return source;
  }

  private constructor(bytes: Buffer, language: Language) {
    const text = decodeAny(bytes);
    this.#binary = text.slice(0, 8000).includes("\0") ? bytes : undefined;
    this.#text = this.#binary ? "" : toLf(text);
    this.#language = language;
    const lines = this.#text.replace(/\n$/, "").split("\n");
    let offset = 0;
    this.#starts = lines.map((line) => {
      offset += line.length + 1;
      return offset - line.length - 1;
    });
    this.lines = lines.map((line) => line.trim());
  }

  hashWhole(): string {
    if (this.#binary) return HASH_VERSION + shortHash(this.#binary, SPAN_DIGITS + ANCHOR_DIGITS);
    return this.hashRanges([[0, this.lines.length - 1]]);
  }

  /** The order of the ranges does not count. */
  hashRanges(ranges: readonly Range[]): string {
    const key = ranges.join();
    let hash = this.#hashes.get(key);
    if (hash === undefined) {
      const text = ranges
        .map((range) => this.#normalise(range))
        .sort()
        .join("\n");
      hash = HASH_VERSION + shortHash(text, SPAN_DIGITS) + anchorOf(text.split(/[\n\0]/, 1)[0] ?? "");
      this.#hashes.set(key, hash);
    }
    return hash;
  }

  findSymbol(symbol: string): SymbolMatch[] {
    this.#outline ??= indexSymbols(this.#language, this.#text);
    const matches = this.#symbols.get(symbol) ?? matchSymbol(this.#outline, this.#language, symbol);
    this.#symbols.set(symbol, matches);
    return matches;
  }

  hashSymbol({ definitions }: SymbolMatch): string {
    return this.hashRanges(definitions.map(({ start, end }) => [this.#lineAt(start), this.#lineAt(end - 1)]));
  }

  /** The lines that may be the first of the span with this hash. */
  findAnchors(hash: string): number[] {
    this.#anchors ??= this.lines.map((line) => line && anchorOf(line));
    const wanted = hash.slice(-ANCHOR_DIGITS);
    return this.#anchors.flatMap((anchor, index) => (anchor === wanted ? [index] : []));
  }

  /** Without indentation or blank lines. Where nesting has meaning, a line keeps its depth within the range. */
  #normalise([first, last]: Range): string {
    this.#depths ??= this.#measureDepths();
    const kept: string[] = [];
    let base: number | undefined;
    for (let index = first; index <= last; index += 1) {
      const [line, depth] = [this.lines[index], this.#depths.get(index)];
      base ??= depth;
      if (line) kept.push(depth === undefined ? line : `${line}\0${depth - (base ?? 0)}`);
    }
    return kept.join("\n");
  }

  #measureDepths(): Map<number, number> {
    const depths = new Map<number, number>();
    const indents: number[] = [];
    for (const { start, indent } of this.#language.nestedLines?.(this.#text) ?? []) {
      while ((indents.at(-1) ?? -1) >= indent) indents.pop();
      depths.set(this.#lineAt(start), indents.push(indent));
    }
    return depths;
  }

  #lineAt(offset: number): number {
    let [low, high] = [0, this.#starts.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#starts[middle] as number) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}

function anchorOf(line: string): string {
  return shortHash(line, ANCHOR_DIGITS);
}

// Code in a legacy encoding can still be cited: its names and brackets are ASCII, and its bytes hash alike.
function decodeAny(bytes: Buffer): string {
  try {
    return decodeText(bytes, "The file");
  } catch (error) {
    if (error instanceof MemrepoError) return bytes.toString("latin1");
    throw error;
  }
}
