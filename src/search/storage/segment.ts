import type { Layer } from "../../store/layout.js";
import type { DocumentText, Facts } from "../search-index.js";
import type { BlockReader, BlockRef } from "./blocks.js";

export const FACTS_PER_BLOCK = 16;

export interface SegmentHeader {
  /** The files' paths, joined by NUL. */
  paths: BlockRef;
  /** The layers that they are in. */
  layers: Layer[];
  stamps: BlockRef;
  /** Each file's first document, and then the number of documents. */
  firstDocuments: BlockRef;
  /** Per document and field, as MiniSearch counts them. */
  fieldLengths: BlockRef;
  fieldLengthTotals: number[];
  /** The offset and length of each block of `StoredFacts`. */
  factBlocks: BlockRef;
  /** The first term of each block of `TermEntry`, in order. */
  termBlocks: TermEntry[];
  /** The documents that supersede others. */
  successors: Array<[document: number, facts: Pick<Facts, "id" | "status" | "supersedes">]>;
  warnings: Array<[file: number, warning: string]>;
}

export type TermEntry = [term: string, ...block: BlockRef];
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
  #factBlocks: Uint32Array | undefined;

  constructor(blocks: BlockReader) {
    this.#blocks = blocks;
    this.header = blocks.header();
    this.firstDocuments = blocks.integers(this.header.firstDocuments);
    this.fieldLengths = blocks.integers(this.header.fieldLengths);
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

  facts(document: number): StoredFacts {
    const block = Math.floor(document / FACTS_PER_BLOCK);
    let facts = this.#facts.get(block);
    if (facts === undefined) {
      this.#factBlocks ??= this.#blocks.integers(this.header.factBlocks);
      facts = this.#blocks.json<StoredFacts[]>([...this.#factBlocks.subarray(2 * block, 2 * block + 2)] as BlockRef);
      this.#facts.set(block, facts);
    }
    return facts[document % FACTS_PER_BLOCK] as StoredFacts;
  }

  text(document: number): DocumentText {
    return this.#blocks.json(this.facts(document).text);
  }

  /** For each field: the number of documents that have the term there, then each one with its frequency. */
  postings(term: string): Uint32Array | undefined {
    const entry = this.#termsOf(this.#blockFor(term)).find(([known]) => known === term);
    return entry && this.#blocks.integers([entry[1], entry[2]]);
  }

  termsStartingWith(prefix: string): string[] {
    const first = Math.max(0, this.#blockFor(prefix));
    const length = this.#blockFor(`${prefix}\uffff`) - first + 1;
    const entries = Array.from({ length }, (_, step) => this.#termsOf(first + step)).flat();
    return entries.map(([term]) => term).filter((term) => term.startsWith(prefix));
  }

  #blockFor(term: string): number {
    return this.header.termBlocks.findLastIndex(([first]) => first <= term);
  }

  #termsOf(block: number): TermEntry[] {
    const entry = this.header.termBlocks[block];
    return entry ? this.#blocks.json([entry[1], entry[2]]) : [];
  }
}
