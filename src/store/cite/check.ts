import { decodeText, toLf } from "../../text/encoding.js";
import { ifPossible } from "../../text/errors.js";
import { shortHash } from "../../text/hash.js";
import { groupBy } from "../../text/list.js";
import type { Citation, ReadProject } from "./citation.js";
import { type Language, languageOf } from "./outline/languages.js";
import type { Definition } from "./outline/scan.js";

export type CitationCheck =
  /** `current` is the citation as it would be written today: its hash, and where its lines now stand. */
  { state: "fresh" | "changed"; current: Citation } | { state: "gone"; missing: "file" | "symbol" | "lines" };

/** Compares a citation with one version of the project. One without a hash is fresh while its target exists. */
export function checkCitation(read: ReadProject, citation: Citation): CitationCheck {
  const bytes = read(citation.path);
  if (bytes === undefined) return { state: "gone", missing: "file" };
  const source = CitedFile.of(citation.path, bytes);
  const now = locate(source, citation);
  if (now === undefined) return { state: "gone", missing: citation.symbol === undefined ? "lines" : "symbol" };
  const isSame = citation.hash === undefined || citation.hash === now.hash;
  return { state: isSame ? "fresh" : "changed", current: { ...citation, ...now } };
}

function locate(source: CitedFile, { symbol, lines, hash }: Citation): Pick<Citation, "lines" | "hash"> | undefined {
  if (symbol !== undefined) {
    // A namesake may have been added since, so any meaning with the same text will do.
    const hashes = source.findSymbol(symbol).map((match) => source.hashSymbol(match));
    return hashes.length === 0 ? undefined : { hash: hashes.find((other) => other === hash) ?? hashes[0] };
  }
  if (lines === undefined) return { hash: source.hashWhole() };
  const range = findRange(source, lines, hash);
  if (range === undefined) return undefined;
  return { lines: [...new Set(range)].map((index) => index + 1).join("-"), hash: source.hashRanges([range]) };
}

/** The same text nearest to where it stood; else the lines from its first line on; else the same numbers. */
function findRange(source: CitedFile, lines: string, hash: string | undefined): Range | undefined {
  const [, from, to = from] = /^(\d+)(?: ?- ?(\d+))?$/.exec(lines) ?? [];
  const [first, length] = [Number(from) - 1, Number(to) - Number(from)];
  if (!(first >= 0 && length >= 0)) return undefined;
  const at = (start: number): Range | undefined => trimRange(source, start, start + length);
  const holdsText = (range: Range | undefined): boolean => range !== undefined && source.hashRanges([range]) === hash;
  if (hash === undefined || holdsText(at(first))) return at(first);
  const starts = source.findAnchors(hash).sort((one, other) => Math.abs(one - first) - Math.abs(other - first));
  return at(starts.find((start) => holdsText(at(start))) ?? starts[0] ?? first);
}

function trimRange({ lines }: CitedFile, from: number, to: number): Range | undefined {
  let [first, last] = [from, Math.min(to, lines.length - 1)];
  while (first <= last && lines[first] === "") first += 1;
  while (first <= last && lines[last] === "") last -= 1;
  return first <= last ? [first, last] : undefined;
}

const HASH_VERSION = "v1-";
// A hash ends in a few digits of its first line, so that a range is found again without hashing every window.
const ANCHOR_DIGITS = 4;
const SPAN_DIGITS = 12;

/** Line indexes from 0, both included. */
type Range = readonly [first: number, last: number];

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
    // Code in a legacy encoding can still be cited: its names and brackets are ASCII, and its bytes hash alike.
    const text = ifPossible(() => decodeText(bytes, "The file")) ?? bytes.toString("latin1");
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

interface NamedDefinition extends Definition {
  /** The names of what it stands in, outermost first, then its own. */
  names: string[];
}

/** One meaning of a symbol. Overloads, or a getter and its setter, make one. */
interface SymbolMatch {
  fullName: string;
  definitions: NamedDefinition[];
  /** The lower, the likelier meant: a function before a field, the top level before a member. */
  rank: number;
}

const MINOR_RANK = 1000;
const MOST_OWNERS = 16;

/** A file's definitions, by the key of their own name. */
type SymbolIndex = ReadonlyMap<string, NamedDefinition[]>;

function indexSymbols(language: Language, text: string): SymbolIndex {
  const definitions = language.outline(text).sort((one, other) => one.start - other.start);
  return groupBy(nameDefinitions(definitions), ({ name }) => nameKey(language, name));
}

function nameKey(language: Language, name: string): string {
  return (language.nameKey?.(name) ?? name).normalize("NFC");
}

function nameDefinitions(definitions: readonly Definition[]): NamedDefinition[] {
  const open: NamedDefinition[] = [];
  return definitions.map((definition) => {
    while (open.length > 0 && (open.at(-1) as Definition).end <= definition.start) open.pop();
    const owners = open.at(-1)?.start === definition.start ? open.at(-2) : open.at(-1);
    const own = definition.receiver ? [definition.receiver, definition.name] : [definition.name];
    const named = { ...definition, names: [...(owners?.names.slice(-MOST_OWNERS) ?? []), ...own] };
    open.push(named);
    return named;
  });
}

/** Every meaning of `name` or `Class.method`, the likeliest first. */
function matchSymbol(index: SymbolIndex, language: Language, symbol: string): SymbolMatch[] {
  const keyOf = (name: string): string => nameKey(language, name);
  const spellings = [symbol, symbol.replace(/\(\)$/, "").replace(/::|(?<=\w)#/g, ".")];
  const wanted = new Set(spellings.map(keyOf));
  // A key or a heading may hold dots itself, so any tail may be the name.
  const tails = spellings.flatMap((spelling) =>
    spelling.split(".").map((_, from, parts) => parts.slice(from).join(".")),
  );
  const matches = new Map<string, SymbolMatch>();
  for (const definition of [...new Set(tails.map(keyOf))].flatMap((key) => index.get(key) ?? [])) {
    const { names, isMinor } = definition;
    if (!names.some((_, from) => wanted.has(keyOf(names.slice(from).join("."))))) continue;
    const fullName = names.join(".");
    const rank = names.length + (isMinor ? MINOR_RANK : 0);
    const key = `${rank} ${fullName}`;
    if (!matches.has(key)) matches.set(key, { fullName, rank, definitions: [] });
    matches.get(key)?.definitions.push(definition);
  }
  return [...matches.values()].sort((first, second) => first.rank - second.rank);
}
