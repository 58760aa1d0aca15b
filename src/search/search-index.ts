import type { Citation } from "../store/cite/citation.js";
import type { SearchLayer } from "../store/layout.js";
import type { Mark } from "../store/memory/imported.js";
import type { Guard } from "../store/memory/memory.js";

/** The fields that are searched. `whole` has all the prose; the others are headings, which add to its score. */
export const FIELDS = ["title", "summary", "keywords", "whole"] as const;
export type Field = (typeof FIELDS)[number];

export const FIELD_WEIGHTS: Record<Field, number> = { title: 0.7, summary: 0.25, keywords: 0.7, whole: 1 };
/** Repeats soon stop counting (`k`), length counts nearly in full (`b`), and a long document gets no floor under its score (`d`). */
export const BM25 = { k: 0.9, b: 0.95, d: 0 };

/** What filters and the ranker know of a document without reading its text. Empty values are left out. */
export interface Facts {
  id: string;
  /** Relative to the root. The turns of a session share one. */
  path: string;
  layer: SearchLayer;
  /** For a section of an instruction file, whose `path` starts at the project's top: the first line of its body. */
  line?: number;
  /** The read-only root that it comes from, if any. */
  origin?: string | undefined;
  /** A calendar day, as YYYY-MM-DD. */
  date?: string | undefined;
  /** As of now: expiry and successors count. */
  status: string;
  type?: string | undefined;
  tags?: readonly string[] | undefined;
  appliesTo?: string[] | undefined;
  paths?: string[] | undefined;
  commands?: string[] | undefined;
  cites?: Citation[] | undefined;
  guard?: Guard | undefined;
  supersedes?: string[] | undefined;
  retired?: string | undefined;
  created?: string | undefined;
  expires?: string | undefined;
  ring?: number | undefined;
  importance?: number | undefined;
  confidence?: number | undefined;
  order?: string | undefined;
  imported?: Mark[] | undefined;
  role?: string;
  speaker?: string | undefined;
  /** When a turn was said, in milliseconds since 1970. */
  instant?: number | undefined;
  /** Roughly how many words a turn has. */
  words?: number;
}

/** The text that the index gives back. A turn has no title, and its summary is the questions that it asks. */
export type DocumentText = Record<"title" | "summary" | "keywords" | "body", string>;

/** A memory, a session note, a section of an instruction file or one turn of evidence. */
export interface SearchDocument {
  facts: Facts;
  text: DocumentText & Record<Field, string>;
}

/** The documents that hold one term, as parallel lists in no set order. */
export interface Postings {
  documents: ArrayLike<number>;
  /** BM25, summed over the weighted fields. */
  scores: ArrayLike<number>;
  /** 1 where the term is in a heading field, else 0. */
  inHeading: ArrayLike<number>;
  /** The length of the last field that holds the term (for a turn, all of it), where the average is 1. */
  lengths: ArrayLike<number>;
}

/** All that ranking and loading need from storage. No answer may depend on how documents are numbered. */
export interface SearchIndex {
  /** Document numbers lie below this. Some of them may be unused. */
  readonly size: number;
  /** The number of documents. */
  readonly count: number;
  /** False when no document has a neighbour. */
  readonly hasTurns: boolean;
  /** Per document: for a turn, the number of its session's first turn plus one; else 0. Empty without turns. */
  readonly sessions: ArrayLike<number>;
  /** Every document that holds a term: the first pass, which picks the candidates. */
  postings(term: string): Postings;
  /** The postings of each term among a few documents, scored by MiniSearch. These are the scores that hits show. */
  scoreChosen(chosen: readonly number[], terms: readonly string[]): Postings[];
  /** In order. It may list a term that no document holds any more. */
  termsStartingWith(prefix: string): string[];
  facts(document: number): Facts;
  text(document: number): DocumentText;
  /** The turn `offset` places later (or earlier) in the same session, if there is one. */
  neighbour(document: number, offset: number): number | undefined;
  documentsIn(layers: readonly SearchLayer[]): number[];
  /** The memories of some layers by date and then by path, both descending. It reads no facts. */
  newestIn(layers: readonly SearchLayer[]): number[];
  documentsOfType(type: string): number[];
  /** Those that have `paths`, `commands`, `cites` or a `guard`. */
  documentsWithTriggers(): number[];
  /** The documents that name an id in `supersedes`. */
  successorsOf(id: string): number[];
}
