import type { Layer } from "../../store/layout.js";

export const ON_CONFLICT = ["keep", "replace", "both"] as const;
export type OnConflict = (typeof ON_CONFLICT)[number];

export interface ImportOptions {
  /** For a statement that contradicts a memory: skip it (`keep`, the default), supersede that one, or keep both. */
  onConflict?: OnConflict;
  /** Of the files that are not Unicode, such as `gbk` or `shift_jis`. */
  encoding?: string;
  dryRun?: boolean;
}

/** Every `source` is a file's name, followed by `:first-last` where it means some of its lines. */
export interface ImportResult {
  /** The files that were read. */
  sources: Array<{ source: string; format: string }>;
  /** Outside Ring 0, `paths` and `commands` say when it loads. */
  imported: Array<{
    id: string;
    path: string;
    source: string;
    title: string;
    layer: Layer;
    supersedes: string[];
    paths: string[];
    commands: string[];
  }>;
  /** `id` is the memory that holds the text already. */
  skipped: Array<{ source: string; reason: string; id?: string; isUnchanged?: boolean }>;
  /** `target` is the id of the memory that it contradicts. */
  conflicts: Array<{ source: string; target: string; reason: string; resolution: OnConflict }>;
  /** Where a memory differs from its source, as for a redacted secret. */
  mended: Array<{ source: string; reason: string }>;
  /** Imported with `status: draft`, so that no agent loads them before a person has looked. */
  drafts: Array<{ id: string; source: string; reason: string }>;
  /** Memories whose section is no longer in its file. They stay as they are. */
  gone: Array<{ id: string; source: string }>;
  /** Loaded in every session: the always-on files among the sources, and Ring 0 after the import. */
  tokens: { before: number; after: number };
  written: boolean;
  diff: string;
  warnings: string[];
}

/** What the steps of an import note as they go. */
export type Report = Pick<ImportResult, "skipped" | "conflicts" | "mended" | "drafts" | "gone" | "warnings">;
