import MiniSearch, { type AsPlainObject } from "minisearch";
import { tokenize } from "../../../language/tokenize/index.js";
import { append } from "../../../text/list.js";
import { FIELDS, type SearchDocument } from "../search-index.js";
import { BlockWriter } from "./blocks.js";
import { FACTS_PER_BLOCK, type SegmentHeader, type StoredFacts } from "./segment.js";

const TERMS_PER_BLOCK = 96;

/** A file as it goes into the index. One that cannot be read has warnings and no documents. */
export interface IndexedFile {
  path: string;
  stamp: number[];
  documents: SearchDocument[];
  warnings: string[];
}

/** Indexes files with MiniSearch, and lays its postings out so that a query can read one term at a time. */
export function buildSegment(files: readonly IndexedFile[]): Buffer {
  const documents = files.flatMap((file) => file.documents);
  const engine = new MiniSearch({
    fields: [...FIELDS],
    tokenize: (text) => tokenize(text),
    processTerm: (term) => term,
  });
  for (const [id, { text }] of documents.entries()) engine.add({ id, ...text });
  const { index, fieldLength } = engine.toJSON();
  const fieldLengths = Object.values(fieldLength);

  const writer = new BlockWriter();
  const facts = documents.map(({ facts, text }): StoredFacts => ({ ...facts, text: writer.json(text) }));
  const terms = index.map(([term, postings]) => `${term} ${writer.integers(pack(postings)).join(" ")}`);
  // No term holds a space or anything that sorts before one, so the lines sort as their terms do.
  const termBlocks = inBlocks(terms.sort(), TERMS_PER_BLOCK);
  let documentCount = 0;
  const ends = files.map((file) => {
    documentCount += file.documents.length;
    return documentCount;
  });

  return writer.finish({
    paths: writer.text(files.map(({ path }) => path).join("\0")),
    layers: [...new Set(facts.map(({ layer }) => layer))],
    stamps: writer.floats(files.flatMap(({ stamp }) => stamp)),
    firstDocuments: writer.integers([0, ...ends]),
    days: writer.integers(files.map(({ documents: [first] }) => Number(first?.facts.date?.replaceAll("-", "") ?? 0))),
    fieldLengths: writer.integers(fieldLengths.flat()),
    fieldLengthTotals: FIELDS.map((_, field) => fieldLengths.reduce((sum, lengths) => sum + (lengths[field] ?? 0), 0)),
    factBlocks: writer.integers(inBlocks(facts, FACTS_PER_BLOCK).flatMap((block) => writer.json(block))),
    termBlocks: writer.integers(termBlocks.flatMap((lines) => writer.text(`\n${lines.join("\n")}\n`))),
    firstTerms: termBlocks.map(([line = ""]) => line.slice(0, line.indexOf(" "))),
    types: [...groupByType(facts)].map(([type, members]) => [type, writer.integers(members)]),
    successors: facts.flatMap(({ id, status, supersedes }, document): SegmentHeader["successors"] =>
      supersedes?.length ? [[document, { id, status, supersedes }]] : [],
    ),
    warnings: files.flatMap(({ warnings }, file) => warnings.map((warning): [number, string] => [file, warning])),
  } satisfies SegmentHeader);
}

/** As `Segment.postings` gives them. Keys that are numbers come in ascending order. */
function pack(postings: AsPlainObject["index"][number][1]): number[] {
  const packed: number[] = [];
  for (const field of FIELDS.keys()) {
    const frequencies = postings[field] ?? {};
    const documents = Object.keys(frequencies);
    packed.push(documents.length);
    for (const document of documents) packed.push(Number(document), frequencies[document] as number);
  }
  return packed;
}

function groupByType(facts: readonly StoredFacts[]): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const [document, { type }] of facts.entries()) {
    if (type) append(groups, type, document);
  }
  return groups;
}

function inBlocks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, block) =>
    items.slice(block * size, (block + 1) * size),
  );
}
