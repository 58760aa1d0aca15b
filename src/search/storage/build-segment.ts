import MiniSearch, { type AsPlainObject } from "minisearch";
import { groupBy } from "../../text/list.js";
import { FIELDS, type SearchDocument } from "../search-index.js";
import { tokenize } from "../tokenize.js";
import { BlockWriter } from "./blocks.js";
import { FACTS_PER_BLOCK, type SegmentHeader } from "./segment.js";

const TERMS_PER_BLOCK = 96;
/** Small indexes are cheap to collect as garbage. */
const DOCUMENTS_PER_BATCH = 40;
const KEY_RADIX = 8;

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
  const { postings, fieldLengths } = indexDocuments(documents);
  const writer = new BlockWriter();
  // `whole` repeats the other fields, so it is indexed but not stored.
  const facts = documents.map(({ facts, text }) => ({ ...facts, text: writer.json({ ...text, whole: undefined }) }));
  const terms = Array.from(postings, ([term, fields]) => `${term} ${writer.integers(pack(fields)).join(" ")}`);
  // No term holds a space or anything that sorts before one, so the lines sort as their terms do.
  const termBlocks = inBlocks(terms.sort(), TERMS_PER_BLOCK);
  const byType = groupBy([...facts.keys()], (document) => facts[document]?.type);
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
    types: [...byType].flatMap(([type, members]) => (type ? [[type, writer.integers(members)]] : [])),
    withTriggers: writer.integers(
      facts.flatMap(({ paths, commands, cites, guard }, document) =>
        paths || commands || cites || guard ? document : [],
      ),
    ),
    successors: facts.flatMap(({ id, status, supersedes }, document): SegmentHeader["successors"] =>
      supersedes?.length ? [[document, { id, status, supersedes }]] : [],
    ),
    warnings: files.flatMap(({ warnings }, file) => warnings.map((warning): [number, string] => [file, warning])),
  } satisfies SegmentHeader);
}

/** For each term and field: document, frequency, document, frequency and so on. */
function indexDocuments(documents: readonly SearchDocument[]): {
  postings: Map<string, number[][]>;
  fieldLengths: number[][];
} {
  const postings = new Map<string, number[][]>();
  const fieldLengths: number[][] = [];
  for (const batch of inBlocks(documents, DOCUMENTS_PER_BATCH)) {
    const { index, fieldLength } = indexBatch(batch);
    for (const [term, fields] of index) {
      const lists = postings.get(term) ?? FIELDS.map((): number[] => []);
      postings.set(term, lists);
      for (const field in fields) {
        const [list, frequencies] = [lists[Number(field)] as number[], fields[field] ?? {}];
        for (const id in frequencies) list.push(fieldLengths.length + Number(id), frequencies[id] as number);
      }
    }
    fieldLengths.push(...Object.values(fieldLength));
  }
  return { postings, fieldLengths };
}

function indexBatch(documents: readonly SearchDocument[]): Pick<AsPlainObject, "index" | "fieldLength"> {
  // MiniSearch scans a tree node's children one by one, and CJK text gives a node thousands of them.
  // So each term is indexed under an octal number, which gives a node at most eight.
  const keys = new Map<string, string>();
  const toKey = (term: string): string => {
    const known = keys.get(term);
    if (known !== undefined) return known;
    const key = keys.size.toString(KEY_RADIX);
    keys.set(term, key);
    return key;
  };
  const engine = new MiniSearch({ fields: [...FIELDS], tokenize: (text) => tokenize(text), processTerm: toKey });
  for (const [id, { text }] of documents.entries()) engine.add({ id, ...text });
  const { index, fieldLength } = engine.toJSON();
  const terms = [...keys.keys()];
  return {
    index: index.map(([key, fields]) => [terms[Number.parseInt(key, KEY_RADIX)] as string, fields]),
    fieldLength,
  };
}

/** As `Segment.postings` gives them. */
function pack(fields: readonly number[][]): number[] {
  return ([] as number[]).concat(...fields.flatMap((pairs) => [[pairs.length / 2], pairs]));
}

function inBlocks<Item>(items: readonly Item[], size: number): Item[][] {
  return Array.from({ length: Math.ceil(items.length / size) }, (_, block) =>
    items.slice(block * size, (block + 1) * size),
  );
}
