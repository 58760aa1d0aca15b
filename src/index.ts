import { explainSystemError } from "./errors.js";
import { Memrepo } from "./memory.js";
import type { InitOptions, InitResult } from "./scaffold/init.js";
import { findRoot } from "./store/find-root.js";

export type { AddOptions, AddResult } from "./add/add.js";
export type { CaptureOptions, CaptureResult } from "./capture/capture.js";
export type { ConnectOptions, ConnectResult } from "./connect/connect.js";
export type { ConsolidateOptions, ConsolidateResult } from "./consolidate/consolidate.js";
export type { DiffOptions, DiffResult } from "./diff/diff.js";
export type { Brief, BriefOptions, DistillOptions, DistillResult } from "./distill/distill.js";
export { MemrepoError } from "./errors.js";
export type { GraphOptions, GraphResult } from "./graph/graph.js";
export type { HandoffOptions, HandoffResult } from "./handoff/handoff.js";
export type { ImportOptions, ImportResult } from "./import/result.js";
export type { InboxEditOptions } from "./inbox/edit.js";
export type { InboxChangeResult, InboxResult } from "./inbox/inbox.js";
export type { InboxRejectOptions } from "./inbox/reject.js";
export type { LoadOptions, LoadResult } from "./load/load.js";
export type { ListOptions, ListResult } from "./lookup/list.js";
export type { LogOptions, LogResult } from "./lookup/log.js";
export type { ShowResult } from "./lookup/show.js";
export type { PersonaOptions, PersonaResult } from "./personal/persona.js";
export type { PromoteOptions, PromoteResult } from "./promote/promote.js";
export type { PruneOptions, PruneResult } from "./prune/prune.js";
export type { RecallOptions, RecallResult } from "./recall/recall.js";
export type { InitOptions, InitResult } from "./scaffold/init.js";
export type { SearchOptions, SearchResult } from "./search/search.js";
export type { EmbedOptions, EmbedResult } from "./search/semantic/embed.js";
export type { HookResult, SessionEvent } from "./session/event.js";
export type { ConfigOptions, ConfigResult } from "./settings/config.js";
export type { StatusResult } from "./status/result.js";
export type { UpkeepResult } from "./upkeep/change.js";
export type { MoveOptions, MoveResult } from "./upkeep/move.js";
export type { RetireOptions } from "./upkeep/retire.js";
export type { RevalidateOptions, RevalidateResult } from "./upkeep/revalidate.js";
export type { ValidateOptions, ValidateResult } from "./validate/result.js";
export type { Memrepo };

export interface OpenOptions {
  /** The root folder. Default: `MEMREPO_ROOT`, else the nearest root at or above `cwd`. */
  root?: string;
  /** Where to start looking. Default: the current folder. */
  cwd?: string;
  /** Hears of long work, such as a first index, and an empty message when it is over. */
  onProgress?: (message: string) => void;
}

/** Opens an existing memory root. */
export async function openMemory({ root, cwd = process.cwd(), onProgress }: OpenOptions = {}): Promise<Memrepo> {
  try {
    return new Memrepo(findRoot(root, cwd), onProgress);
  } catch (error) {
    throw explainSystemError(error);
  }
}

/** Makes a memory root, or completes one. It never overwrites a file. The folder may also be given as `root`. */
export async function initMemory(dir?: string | InitOptions, options: InitOptions = {}): Promise<InitResult> {
  const { init } = await import("./scaffold/init.js");
  try {
    return await init(typeof dir === "object" ? dir : { ...options, root: dir ?? options.root });
  } catch (error) {
    throw explainSystemError(error);
  }
}
