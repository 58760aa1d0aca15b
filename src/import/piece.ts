import type { Reach } from "../store/instructions/reach.js";
import type { Agent, Layer } from "../store/layout.js";
import type { Draft } from "../store/memory/draft.js";
import type { STATUSES } from "../store/memory/memory.js";
import type { Fields } from "../store/yaml/write.js";
import type { Headline } from "../text/headline.js";
import type { Lines } from "../text/markdown/sections.js";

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

export interface ImportOptions {
  /** Of the files that are not Unicode, such as `gbk` or `shift_jis`. */
  encoding?: string;
  dryRun?: boolean;
}

/** Every `source` is a file's name, followed by `:first-last` where it means some of its lines. */
export interface ImportResult {
  /** The files that were read. */
  sources: Array<{ source: string; format: string }>;
  imported: Array<{
    id: string;
    path: string;
    source: string;
    title: string;
    layer: Layer;
    supersedes: string[];
    paths: string[];
    /** `all`, or an agent. */
    appliesTo: string;
    /** Its host loaded it only when asked, so no hook gives it. */
    onRequest: boolean;
  }>;
  /** What is for the team, from files that are not in git. `id` is the candidate's in the inbox. */
  proposed: Array<{ id: string; source: string; title: string }>;
  /** The sources of which memory now holds every line of substance. */
  deletable: string[];
  /** `id` is the memory or the candidate that holds the text already. */
  skipped: Array<{ source: string; reason: string; id?: string; isUnchanged?: boolean }>;
  /** Where a memory differs from its source, as for a redacted secret. */
  mended: Array<{ source: string; reason: string }>;
  /** Imported with `status: draft`, so that no agent loads them before a person has looked. */
  drafts: Array<{ id: string; source: string; reason: string }>;
  /** Memories whose section is no longer in its file. They stay, and are no longer compared with it. */
  gone: Array<{ id: string; source: string }>;
  /** Loaded in every session: the always-on files among the sources, and Ring 0 after the import. */
  tokens: { before: number; after: number };
  written: boolean;
  diff: string;
  warnings: string[];
}

/** What the steps of an import note as they go. */
export type Report = Pick<ImportResult, "skipped" | "mended" | "drafts" | "gone" | "warnings">;
