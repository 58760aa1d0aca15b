import type { Details } from "../../store/entity.js";

export const SUPERSEDES = "supersedes";
export const MENTIONS = "mentions";
export const LINKS_TO = "links_to";

/** Days as `YYYY-MM-DD`. `until` is the first on which it no longer holds, so one span ends where the next begins. */
export interface Span {
  since?: string | undefined;
  until?: string | undefined;
}

/** A memory or a turn. */
export interface Source {
  id: string;
  path: string;
  /** The read-only root that it comes from, if any. */
  origin?: string | undefined;
  date?: string | undefined;
}

/** A memory, a cited file, or a name that was found in prose. */
export interface GraphNode extends Span, Omit<Details, "relations"> {
  id: string;
  name: string;
  /** A memory's type. Files and found names are `entity`. */
  type: string;
  status: string;
  summary?: string;
  /** Nobody wrote it down as an entity. */
  automatic: boolean;
  /** Its own file, or where it was first found. */
  source: Source;
}

/** One statement of a relation between two nodes. */
export interface Claim extends Span {
  from: string;
  type: string;
  to: string;
  /** Read from prose, not from a header or a link. */
  automatic: boolean;
  source: Source;
}

/** A relation, with everything that states it. */
export interface GraphFact extends Omit<Claim, "source"> {
  sources: Source[];
}

export function isWithin({ since, until }: Span, day: string): boolean {
  return (since === undefined || since <= day) && (until === undefined || day < until);
}

export function earliest(...days: Array<string | undefined>): string | undefined {
  return days.filter((day) => day !== undefined).sort()[0];
}

export function describeSpan({ since, until }: Span): string {
  return [since && `since ${since}`, until && `until ${until}`].filter(Boolean).join(" ");
}
