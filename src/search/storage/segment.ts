import type { SearchLayer } from "../../store/layout.js";
import type { DocumentText, Facts } from "../search-index.js";
import type { BlockReader, BlockRef } from "./blocks.js";

export const FACTS_PER_BLOCK = 4;

export interface SegmentHeader {
  /** The files' paths, joined by NUL. */
  paths: BlockRef;
  /** The layers that they are in. */
  layers: SearchLayer[];
  stamps: BlockRef;
  /** Each file's first document, and then the number of documents. */
  firstDocuments: BlockRef;
  /** Per file: the date of its first document as the number YYYYMMDD, or 0. */
  days: BlockRef;
  /** Per document and field, as MiniSearch counts them. */
  fieldLengths: BlockRef;
  fieldLengthTotals: number[];
  /** The offset and length of each block of `StoredFacts`. */
  factBlocks: BlockRef;
  /** The same for the blocks of sorted terms. Each line there is a term, and the offset and length of its postings. */
  termBlocks: BlockRef;
  firstTerms: string[];
  /** For each type, its documents. */
  types: Array<[type: string, documents: BlockRef]>;
  withTriggers: BlockRef;
  /** The documents that supersede others. */
  successors: Array<[document: number, facts: Pick<Facts, "id" | "status" | "supersedes">]>;
  warnings: Array<[file: number, warning: string]>;
}

/** With the status as it is written, since expiry and successors may change without this file. */
export type StoredFacts = Facts & { text: BlockRef };

/** An immutable part of the index: some files, their documents and their postings. Blocks are read on demand. */
export class Segment {
  readonly header: SegmentHeader;
  readonly firstDocuments: Uint32Array;
  readonly fieldLengths: Uint32Array;
  readonly fileCount: number;
  readonly documentCount: number;
  readonly #blocks: BlockReader;
  readonly #facts = new Map<number, StoredFacts[]>();
  readonly #termBlocks: Uint32Array;
  #factBlocks: Uint32Array | undefined;

  constructor(blocks: BlockReader) {
    this.#blocks = blocks;
    this.header = blocks.header();
    this.firstDocuments = blocks.integers(this.header.firstDocuments);
    this.fieldLengths = blocks.integers(this.header.fieldLengths);
    this.#termBlocks = blocks.integers(this.header.termBlocks);
    this.fileCount = this.firstDocuments.length - 1;
    this.documentCount = this.firstDocuments[this.fileCount] ?? 0;
  }

  /** Not kept, so that a large index never holds all its paths at once. */
  paths(): string[] {
    return this.#blocks.text(this.header.paths).split("\0");
  }

  stamps(): Float64Array {
    return this.#blocks.floats(this.header.stamps);
  }

  days(): Uint32Array {
    return this.#blocks.integers(this.header.days);
  }

  facts(document: number): StoredFacts {
    const block = Math.floor(document / FACTS_PER_BLOCK);
    let facts = this.#facts.get(block);
    if (facts === undefined) {
      this.#factBlocks ??= this.#blocks.integers(this.header.factBlocks);
      facts = this.#blocks.json<StoredFacts[]>(refAt(this.#factBlocks, block));
      this.#facts.set(block, facts);
    }
    return facts[document % FACTS_PER_BLOCK] as StoredFacts;
  }

  documentsOfType(type: string): number[] {
    const [, documents] = this.header.types.find(([known]) => known === type) ?? [];
    return documents ? [...this.#blocks.integers(documents)] : [];
  }

  documentsWithTriggers(): number[] {
    return [...this.#blocks.integers(this.header.withTriggers)];
  }

  text(document: number): DocumentText {
    return this.#blocks.json(this.facts(document).text);
  }

  /** For each field: the number of documents that have the term there, then each one with its frequency. */
  postings(term: string): Uint32Array | undefined {
    const lines = this.#termLines(this.#blockFor(term));
    const start = lines.indexOf(`\n${term} `);
    if (start === -1) return undefined;
    const [, offset, length] = lines.slice(start, lines.indexOf("\n", start + 1)).split(" ");
    return this.#blocks.integers([Number(offset), Number(length)]);
  }

  termsStartingWith(prefix: string): string[] {
    const first = Math.max(0, this.#blockFor(prefix));
    const length = this.#blockFor(`${prefix}\uffff`) - first + 1;
    const lines = Array.from({ length }, (_, step) => this.#termLines(first + step).split("\n")).flat();
    return lines
      .map((line) => line.slice(0, line.indexOf(" ")))
      .filter((term) => term !== "" && term.startsWith(prefix));
  }

  /** The last block that starts at or before a term; -1 when there is none. */
  #blockFor(term: string): number {
    const { firstTerms } = this.header;
    let low = 0;
    let high = firstTerms.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((firstTerms[middle] as string) <= term) low = middle + 1;
      else high = middle;
    }
    return low - 1;
  }

  #termLines(block: number): string {
    return block < 0 ? "" : this.#blocks.text(refAt(this.#termBlocks, block));
  }
}

function refAt(refs: Uint32Array, at: number): BlockRef {
  return [refs[2 * at] ?? 0, refs[2 * at + 1] ?? 0];
}
