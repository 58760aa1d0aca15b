import type { Layer } from "../../store/layout.js";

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
