import type { Draft } from "../../store/draft.js";
import type { Reach } from "../../store/instructions/reach.js";
import type { Agent } from "../../store/layout.js";
import type { STATUSES } from "../../store/memory.js";
import type { Fields } from "../../store/yaml/write.js";
import type { Headline } from "../../text/headline.js";
import type { Lines } from "../../text/markdown/sections.js";

export type { Lines };

/** An instruction file by which a host loads a source: the source itself, a link to it, or one with an `@file` for it. */
export interface Loader extends Reach {
  place: string;
}

/** A file to import, decoded, with `\n` line ends. */
export interface SourceFile {
  /** As people know it: relative to the project where it is inside, else with `~`. */
  name: string;
  /** Absolute. */
  file: string;
  /** The lines in `omitted` are empty. */
  text: string;
  omitted: Reading["skipped"];
  /** It is the team's: git has it, or it lies in the project and git does not ignore it. */
  tracked: boolean;
  /** Git has it already, so nothing in it is private. */
  isShared: boolean;
  /** Its path from the top of the project that it was written for. */
  place: string;
  loadedBy: Loader[];
  /** The host in whose own folder it lies, outside any project. */
  host?: Agent;
  /** Whether a folder that it names is this project's, worktrees included. */
  isProjectFolder: (folder: string) => boolean;
}

/** What a format's reader makes of a part of a file. */
export interface Piece extends Headline, Partial<Pick<Draft, "type" | "tags" | "paths">> {
  lines: Lines;
  /** `always` is for every section of a file that its host loads in every session. */
  destination: "always" | "learnings" | "sessions" | "personal";
  /** Its host loads it only when it is asked for. */
  onRequest?: true;
  /** It holds for this agent only. */
  agent?: Agent;
  /** The headings above it, outermost first. */
  headings?: string[];
  /** The day that the source gives it, as `YYYY-MM-DD`. */
  day?: string | undefined;
  /** The names by which other pieces refer to it, in wiki links and relations. */
  names?: string[] | undefined;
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
