import type { Draft } from "../../store/draft.js";
import type { Agent } from "../../store/layout.js";
import type { STATUSES } from "../../store/memory.js";
import type { Fields } from "../../store/yaml/write.js";
import type { Headline } from "../../text/headline.js";

/** Lines of a source file, 1-based, both ends included. */
export type Lines = [first: number, last: number];

/** A part of a Markdown text that stands alone. */
export interface Section extends Headline {
  lines: Lines;
  /** The headings above it, outermost first. */
  headings: string[];
  /** `rule` tells an agent what to do on any task; `reference` is looked up when it is needed. */
  kind: "rule" | "reference";
}

/** A file to import, decoded, with `\n` line ends. */
export interface SourceFile {
  /** As people know it: relative to the project where it is inside, else with `~`. */
  name: string;
  /** Absolute. */
  file: string;
  text: string;
  /** It is the team's: a file of the project that git does not ignore. The home folder's and ignored files are not. */
  tracked: boolean;
  /** Its path from the top of the project that it was written for, where that is not `name`. */
  place?: string;
  /** The places of the instruction files that link to it or import it, and so lend it their reach. */
  loadedBy?: string[];
  /** The host in whose own folder it lies, outside any project. */
  host?: Agent;
  /** Whether a folder that it names is this project's, worktrees included. */
  isProjectFolder?: (folder: string) => boolean;
}

/** What a format's reader makes of a part of a file. */
export interface Piece extends Headline, Partial<Pick<Draft, "type" | "tags" | "paths" | "appliesTo">> {
  lines: Lines;
  /** `always` is for every section of a file that its host loads in every session. */
  destination: "always" | "learnings" | "sessions" | "handoff" | "personal";
  /** Its host loads it only when it is asked for. */
  onRequest?: true;
  /** It holds for this agent only. */
  agent?: Agent;
  /** The headings above it, outermost first. */
  headings?: string[];
  /** The day that the source gives it, as `YYYY-MM-DD`. */
  day?: string;
  /** The names by which other pieces refer to it, in wiki links and relations. */
  names?: string[];
  /** `to` is a name of another piece. */
  relations?: Array<{ type: string; to: string }>;
  /** Only for a decision record, which stands alone: it repeats and contradicts no other. */
  status?: (typeof STATUSES)[number];
  /** A name of the piece that replaces it. */
  successor?: string;
  /** Further header fields, such as `category` and `attributes`. */
  fields?: Fields;
}

export interface Reading {
  pieces: Piece[];
  /** Whatever is not in a piece, with the reason. */
  skipped: Array<{ lines?: Lines; reason: string }>;
}

/** One kind of legacy file. */
export interface Format {
  name: string;
  recognises(source: SourceFile): boolean;
  /** `project` is the absolute path of the project that it is imported into. */
  read(source: SourceFile, project: string): Reading;
  /** Whether its host loaded the file in every session. */
  isAlwaysLoaded?(source: SourceFile): boolean;
}
