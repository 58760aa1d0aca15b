import type { Layer } from "../store/layout.js";

/** The fields that are searched. All but `body` are headings: they say what a document is about. */
export const FIELDS = ["title", "summary", "keywords", "body"] as const;
export type Field = (typeof FIELDS)[number];

/** What filters and the ranker know of a document without reading its text. */
export interface Facts {
  id: string;
  /** Relative to the root. The turns of a session share one. */
  path: string;
  layer: Layer;
  /** A calendar day, as YYYY-MM-DD. */
  date: string | undefined;
  type?: string | undefined;
  /** As of now: expiry and successors count. */
  status: string;
  tags?: readonly string[];
  role?: string;
  speaker?: string | undefined;
}

export type DocumentText = Record<Field, string>;

/** A memory, a session note or one turn of evidence. */
export interface SearchDocument {
  facts: Facts;
  text: DocumentText;
}

/** The documents that hold one term, as parallel lists in no set order. */
export interface Postings {
  documents: ArrayLike<number>;
  /** BM25, summed over the weighted fields. */
  scores: ArrayLike<number>;
  /** 1 where the term is in a heading field, else 0. */
  inHeading: ArrayLike<number>;
}

/** All that ranking needs from storage. Documents are numbered from 0, and no answer may depend on the numbering. */
export interface SearchIndex {
  readonly size: number;
  postings(term: string): Postings;
  facts(document: number): Facts;
  /** The turn `offset` places later (or earlier) in the same session, if there is one. */
  neighbour(document: number, offset: number): number | undefined;
  /** May read a file, so it is asked only for the hits that are shown. */
  text(document: number): Promise<DocumentText>;
}
