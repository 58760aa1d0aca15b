import { Memrepo } from "./memory.js";
import type { InitOptions, InitResult } from "./setup/scaffold/init.js";
import type { SetupOptions, SetupResult } from "./setup/setup.js";
import { findRoot } from "./store/root.js";
import { explainSystemError, MemrepoError } from "./text/errors.js";
import type { List } from "./text/list.js";
import { known } from "./text/options.js";

export type { DiffOptions, DiffResult } from "./check/diff/diff.js";
export type { CheckOptions, CheckResult } from "./check/guards/check.js";
export type { ValidateOptions, ValidateResult } from "./check/validate/result.js";
export type { ReportOptions, ReportResult } from "./health/report/report.js";
export type { StatusResult } from "./health/result.js";
export type { StatsOptions, StatsResult } from "./health/stats.js";
export type { HookResult, SessionEvent } from "./hosts/event.js";
export type { ImportOptions, ImportResult } from "./import/piece.js";
export type { CaptureOptions, CaptureResult } from "./learn/capture/capture.js";
export type { ConsolidateResult } from "./learn/consolidate/consolidate.js";
export type { ConsolidateOptions } from "./learn/consolidate/task.js";
export type { Brief, BriefOptions, DistillOptions, DistillResult } from "./learn/distill/distill.js";
export type { PersonaOptions, PersonaResult } from "./learn/personal/persona.js";
export type { PruneOptions, PruneResult } from "./learn/prune/prune.js";
export type { GraphOptions, GraphResult } from "./read/graph/graph.js";
export type { LoadOptions, LoadResult } from "./read/load/load.js";
export type { ListOptions, ListResult } from "./read/lookup/list.js";
export type { LogOptions, LogResult } from "./read/lookup/log.js";
export type { ShowResult } from "./read/lookup/show.js";
export type { RecallOptions, RecallResult } from "./read/recall/recall.js";
export type { AddOptions, AddResult } from "./review/add/add.js";
export type { RetireOptions, RevalidateOptions, RevalidateResult, UpkeepResult } from "./review/edits/change.js";
export type { MoveOptions, MoveResult } from "./review/edits/move.js";
export type { InboxEditOptions, InboxRejectOptions } from "./review/inbox/edit.js";
export type { InboxChangeResult, InboxResult } from "./review/inbox/inbox.js";
export type { PromoteOptions, PromoteResult } from "./review/promote/promote.js";
export type { SearchOptions, SearchResult } from "./search/search.js";
export type { EmbedOptions, EmbedResult } from "./search/semantic/embed.js";
export type { HandoffOptions, HandoffResult } from "./session/handoff/handoff.js";
export type { ConfigOptions, ConfigResult } from "./setup/config.js";
export type { ConnectOptions, ConnectResult } from "./setup/connect/connect.js";
export type { EjectResult } from "./setup/eject/eject.js";
export type { ExportOptions, ExportResult } from "./setup/export/export.js";
export type { InitOptions, InitResult } from "./setup/scaffold/init.js";
export type { Memrepo, SetupOptions, SetupResult };
export { MemrepoError };

export interface OpenOptions {
  /** The root folder. Default: `MEMREPO_ROOT`, else the nearest root at or above `cwd`. */
  root?: string;
  /** Where to start looking. Default: the current folder. */
  cwd?: string;
  /** Hears of long work, such as a first index, and an empty message when it is over. */
  onProgress?: (message: string) => void;
}

/** Opens an existing memory root. */
export async function openMemory(options: OpenOptions = {}): Promise<Memrepo> {
  if (typeof options === "string")
    throw new MemrepoError(
      "invalid-option",
      `Give the folder as an option: openMemory({ root: ${JSON.stringify(options)} }).`,
    );
  const { root, cwd = process.cwd(), onProgress } = options;
  try {
    return new Memrepo(findRoot(root, cwd), onProgress);
  } catch (error) {
    throw explainSystemError(error);
  }
}

/** Makes a memory root, or completes one. It never overwrites a file. The folder may also be given as `root`. */
export async function initMemory(dir?: string | InitOptions, options: InitOptions = {}): Promise<InitResult> {
  const { init } = await import("./setup/scaffold/init.js");
  try {
    return await init(typeof dir === "object" ? dir : { ...options, root: dir ?? options.root });
  } catch (error) {
    throw explainSystemError(error);
  }
}

/** The whole start: makes the root if there is none, and connects the hosts that are named or found. */
export async function setupMemory(hosts?: List, options: SetupOptions = {}): Promise<SetupResult> {
  const { setup } = await import("./setup/setup.js");
  try {
    return await setup(hosts, known("setup", options));
  } catch (error) {
    throw explainSystemError(error);
  }
}
