import { INSTRUCTIONS, isPrivate, LAYER_FOLDERS, rankOf, type SearchLayer } from "../../store/layout.js";
import { currentStatus, supersededIds } from "../../store/memory/memory.js";
import { byCodeUnit } from "../../text/lines.js";
import { type DocumentText, type Facts, FIELDS, type Postings, type SearchIndex } from "../search-index.js";
import type { LiveSegment } from "../with-index.js";
import type { Segment } from "./segment.js";
import { type Population, scoreAll, scoreExcerpt, splitFields, type TermList } from "./term-scores.js";

export interface PlacedSegment extends LiveSegment {
  /** The layers of its collection. */
  layers: readonly SearchLayer[];
  origin: string | undefined;
}

interface Numbered extends PlacedSegment {
  /** The number of its first document in the whole index. */
  start: number;
}

/** Segments as one index. Scores count only living documents, so they equal those of an index built afresh. */
export class SegmentedIndex implements SearchIndex {
  readonly size: number;
  readonly count: number;
  readonly hasTurns: boolean;
  readonly sessions: Uint32Array;
  readonly #parts: Numbered[] = [];
  readonly #isDead: Uint8Array;
  readonly #population: Population;
  readonly #lists = new Map<string, TermList[]>();
  readonly #postings = new Map<string, Postings>();
  readonly #superseded = new Map<number, Set<string>>();

  constructor(parts: readonly PlacedSegment[]) {
    let size = 0;
    for (const part of parts) {
      this.#parts.push({ ...part, start: size });
      size += part.segment.documentCount;
    }
    this.size = size;
    this.#isDead = new Uint8Array(size);
    this.hasTurns = parts.some(({ layers }) => layers.includes("evidence"));
    this.sessions = new Uint32Array(this.hasTurns ? size : 0);

    let count = size;
    const totals = FIELDS.map((_, field) =>
      parts.reduce((sum, { segment }) => sum + (segment.header.fieldLengthTotals[field] ?? 0), 0),
    );
    for (const { segment, dead, start, layers } of this.#parts) {
      for (const document of [...dead].flatMap((file) => documentsOf(segment, file))) {
        this.#isDead[start + document] = 1;
        count -= 1;
        for (const field of FIELDS.keys())
          totals[field] = (totals[field] ?? 0) - (segment.fieldLengths[document * FIELDS.length + field] ?? 0);
      }
      if (!layers.includes("evidence")) continue;
      for (let file = 0; file < segment.fileCount; file++) {
        const [first = 0, end = 0] = segment.firstDocuments.subarray(file, file + 2);
        this.sessions.fill(start + first + 1, start + first, start + end);
      }
    }
    this.count = count;
    this.#population = { count, averageLengths: totals.map((total) => total / count), isDead: this.#isDead };
  }

  postings(term: string): Postings {
    const known = this.#postings.get(term) ?? scoreAll(this.#listsOf(term), this.#population);
    this.#postings.set(term, known);
    return known;
  }

  scoreChosen(chosen: readonly number[], terms: readonly string[]): Postings[] {
    const lengthsOf = (document: number): [number, number[]] => {
      const { segment, start } = this.#partOf(document);
      const at = (document - start) * FIELDS.length;
      return [document, [...segment.fieldLengths.subarray(at, at + FIELDS.length)]];
    };
    const lists = terms.map((term) => this.#listsOf(term));
    return scoreExcerpt(lists, this.#population, new Map(chosen.map(lengthsOf)));
  }

  termsStartingWith(prefix: string): string[] {
    return [...new Set(this.#parts.flatMap(({ segment }) => segment.termsStartingWith(prefix)))].sort();
  }

  facts(document: number): Facts {
    const part = this.#partOf(document);
    const facts = part.segment.facts(document - part.start);
    const status = currentStatus(facts, this.#supersededIn(standingOf(part)));
    return status === facts.status && part.origin === undefined ? facts : { ...facts, status, origin: part.origin };
  }

  text(document: number): DocumentText {
    const { segment, start } = this.#partOf(document);
    return segment.text(document - start);
  }

  neighbour(document: number, offset: number): number | undefined {
    const session = this.sessions[document];
    return session && this.sessions[document + offset] === session ? document + offset : undefined;
  }

  documentsIn(layers: readonly SearchLayer[]): number[] {
    return this.#parts.flatMap((part) =>
      filesIn(part, layers).flatMap(({ file }) =>
        documentsOf(part.segment, file).map((document) => part.start + document),
      ),
    );
  }

  newestIn(layers: readonly SearchLayer[]): number[] {
    const memories = this.#parts.flatMap((part) => {
      const [{ firstDocuments }, days] = [part.segment, part.segment.days()];
      return filesIn(part, layers)
        .filter(({ file }) => firstDocuments[file] !== firstDocuments[file + 1])
        .map(({ file, path }) => ({ path, day: days[file] ?? 0, document: part.start + (firstDocuments[file] ?? 0) }));
    });
    return memories
      .sort((first, second) => second.day - first.day || byCodeUnit(second.path, first.path))
      .map(({ document }) => document);
  }

  documentsOfType(type: string): number[] {
    return this.#living((segment) => segment.documentsOfType(type));
  }

  documentsWithTriggers(): number[] {
    return this.#living((segment) => segment.documentsWithTriggers());
  }

  successorsOf(id: string): number[] {
    return this.#living(({ header }) =>
      header.successors.flatMap(([document, { supersedes }]) => (supersedes?.includes(id) ? document : [])),
    );
  }

  #living(pick: (segment: Segment) => number[]): number[] {
    const documents = this.#parts.flatMap(({ segment, start }) => pick(segment).map((document) => start + document));
    return documents.filter((document) => !this.#isDead[document]);
  }

  #partOf(document: number): Numbered {
    return this.#parts.findLast(({ start }) => start <= document) as Numbered;
  }

  #supersededIn(standing: number): Set<string> {
    const ids =
      this.#superseded.get(standing) ??
      supersededIds(
        this.#parts
          .filter((part) => standingOf(part) <= standing)
          .flatMap(({ segment, start }) =>
            segment.header.successors.filter(([document]) => !this.#isDead[start + document]),
          )
          .map(([, facts]) => facts),
      );
    this.#superseded.set(standing, ids);
    return ids;
  }

  #listsOf(term: string): TermList[] {
    const lists =
      this.#lists.get(term) ??
      this.#parts.flatMap(({ segment, start, dead }): TermList[] => {
        const packed = segment.postings(term);
        return packed
          ? [{ fields: splitFields(packed), fieldLengths: segment.fieldLengths, start, hasDead: dead.size > 0 }]
          : [];
      });
    this.#lists.set(term, lists);
    return lists;
  }
}

/** Nothing supersedes what stands before it: the project, then other roots, then private notes. */
function standingOf({ layers, origin }: PlacedSegment): number {
  return isPrivate(layers[0]) ? Number.POSITIVE_INFINITY : rankOf(origin);
}

function filesIn(
  { segment, dead }: PlacedSegment,
  layers: readonly SearchLayer[],
): Array<{ file: number; path: string }> {
  const held = segment.header.layers
    .filter((layer) => layers.includes(layer))
    .map((layer) => (layer === INSTRUCTIONS ? "" : `${LAYER_FOLDERS[layer]}/`));
  if (held.length === 0) return [];
  return segment
    .paths()
    .map((path, file) => ({ path, file }))
    .filter(({ path, file }) => held.some((folder) => path.startsWith(folder)) && !dead.has(file));
}

function documentsOf({ firstDocuments }: Segment, file: number): number[] {
  const [first = 0, end = 0] = firstDocuments.subarray(file, file + 2);
  return Array.from({ length: end - first }, (_, step) => first + step);
}
