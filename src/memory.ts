import type { Receipt, TaskOptions } from "./brief/task.js";
import type { FilesResult } from "./health/files.js";
import type { Switches } from "./health/result.js";
import type { PersonaAction } from "./learn/personal/persona.js";
import type { MoveLayer } from "./review/edits/move.js";
import type { Delivery } from "./review/inbox/deliver.js";
import { assertUsableSettings, type Root, withRoot } from "./store/root.js";
import type { SettingValue } from "./store/settings/definitions.js";
import type { View } from "./store/view.js";
import { oneOf } from "./text/errors.js";
import type { List } from "./text/list.js";
import { type Call, known, readCall } from "./text/options.js";
import type * as Api from "./types.js";

/**
 * A memory root. Each command is a method: it returns what `--json` prints, refusals included, and throws
 * `MemrepoError` for a wrong call or unusable input. Every call sees the files as they are at that moment.
 * A method imports its step on first use, so that a command loads only the code that it needs.
 */
export class Memrepo {
  /** The absolute path of the root. */
  readonly root: string;
  readonly #onProgress: ((message: string) => void) | undefined;

  /** @internal Use `openMemory`. */
  constructor(root: string, onProgress?: (message: string) => void) {
    this.root = root;
    this.#onProgress = onProgress;
  }

  /** Ranks memories by the words of a query: by default, the active ones of the four tracked layers. */
  async search(query: string, options?: Api.SearchOptions): Promise<Api.SearchResult> {
    const { search } = await import("./search/search.js");
    return this.#read((view) => search(view, query, known("search", options)));
  }

  /** Fetches the vectors that semantic search lacks, however long that takes. */
  async embed(options: Api.EmbedOptions = {}): Promise<Api.EmbedResult> {
    const { embed } = await import("./search/semantic/embed.js");
    return this.#read((view) => embed(view, known("embed", options)));
  }

  /** Stores a transcript's new turns, redacted, as private evidence. A source is a file, a folder, or `-` for standard input. */
  async capture(...call: Call<[sources: string | string[]], Api.CaptureOptions>): Promise<Api.CaptureResult> {
    const [options, sources = []] = readCall<[string | string[]], Api.CaptureOptions>("capture", 1, call);
    const { captureAll } = await import("./learn/capture/capture-all.js");
    return this.#run((root) => captureAll(root, [sources].flat(), options));
  }

  /** Checks the root's files against the schema and the policy. Findings are a result, not an error. */
  async validate(options: Api.ValidateOptions = {}): Promise<Api.ValidateResult> {
    const { runValidate } = await import("./check/validate/run.js");
    return this.#runDespiteSettings((root) => runValidate(root, known("validate", options)));
  }

  /** The next rules that have no guard with an instruction, for any agent to answer. */
  check(options: Api.BriefOptions): Promise<Api.Brief>;
  /** Tries the guards of an answer to such a brief, and takes them into the inbox. */
  check(options: Required<Pick<TaskOptions, "candidates" | "answers">> & { dryRun?: boolean }): Promise<Receipt>;
  /** What each guard would have refused in the base's last commits. */
  check(options: Api.CheckOptions & { history: number }): Promise<Api.HistoryResult>;
  /** Runs the memories' guards on what has changed. Findings are a result, not an error. */
  check(options?: Api.CheckOptions): Promise<Api.CheckResult>;
  async check(options: Api.CheckOptions & TaskOptions = {}): Promise<object> {
    const { brief, candidates, answers } = known("check", options);
    const isTask = brief || (candidates ?? answers) !== undefined;
    if (isTask) return this.#run(async (root) => (await import("./learn/guard-task.js")).writeGuards(root, options));
    const { check } = await import("./check/guards/check.js");
    return this.#run((root) => check(root, options));
  }

  /** What this branch changes in what agents are told, and whether the recall checks still pass. */
  async diff(options: Api.DiffOptions = {}): Promise<Api.DiffResult> {
    const { diffWithDrift } = await import("./health/drift.js");
    return this.#run((root) => diffWithDrift(root, known("diff", options)));
  }

  /** The context that an agent needs before work: rings 0 to n, within a budget. */
  async load(options: Api.LoadOptions = {}): Promise<Api.LoadResult> {
    const { load } = await import("./read/load/load.js");
    return this.#read((view) => load(view, known("load", options), true));
  }

  /** "What happened before?": one text, within a budget, drawn from every layer. */
  async recall(...call: Call<[query: string], Api.RecallOptions>): Promise<Api.RecallResult> {
    const [options, query = ""] = readCall<[string], Api.RecallOptions>("recall", 1, call);
    const { recall } = await import("./read/recall/recall.js");
    return this.#read((view) => recall(view, query, options));
  }

  /** The neighbours and facts of a memory or an entity, by its id or name. Without one, all entities. */
  async graph(...call: Call<[name: string], Api.GraphOptions>): Promise<Api.GraphResult> {
    const [options, name] = readCall<[string], Api.GraphOptions>("graph", 1, call);
    const { graph } = await import("./read/graph/graph.js");
    return this.#read((view) => graph(view, name, options));
  }

  /** One memory, by its id, its path, or an entity's name. Also a candidate, such as `C3`, or a turn. */
  async show(id: string): Promise<Api.ShowResult> {
    const { show } = await import("./read/lookup/show.js");
    return this.#read((view) => show(view, id));
  }

  /** The memories that pass some filters. */
  async list(options: Api.ListOptions = {}): Promise<Api.ListResult> {
    const { list } = await import("./read/lookup/list.js");
    const { readersOf } = await import("./hosts/loaded-rules.js");
    return this.#read((view) => list(view, known("list", options), (path) => readersOf(view, path)));
  }

  /** Gets, sets or lists your private preferences, by exact key. */
  async persona(
    action: PersonaAction,
    ...call: Call<[key: string, value: string], Api.PersonaOptions>
  ): Promise<Api.PersonaResult> {
    const [options, key, value] = readCall<[string, string], Api.PersonaOptions>("persona", 2, call);
    const { persona } = await import("./learn/personal/persona.js");
    return this.#run((root) => persona(root, action, key, value, options));
  }

  /** Takes one statement through the gates, into the working tree. */
  async add(text: string, options: Api.AddOptions = {}): Promise<Api.AddResult> {
    const { add } = await import("./review/add/add.js");
    return this.#run((root) => add(root, text, known("add", options)));
  }

  /** The next imported sections with an instruction, for any agent to divide into rules with triggers. */
  import(options: { brief: true; dryRun?: boolean }): Promise<Api.Brief>;
  /** Takes the answer to such a brief into the inbox. */
  import(options: Required<Pick<TaskOptions, "candidates" | "answers">> & { dryRun?: boolean }): Promise<Receipt>;
  /** Splits legacy instruction and memory files into memories, in the working tree. Default: the project's own. */
  import(...call: Call<[paths: List], Api.ImportOptions>): Promise<Api.ImportResult>;
  async import(...call: unknown[]): Promise<Api.ImportResult | Api.Brief | Delivery> {
    const [options, paths] = readCall<[List], Api.ImportOptions & TaskOptions>("import", 1, call);
    const { runImport } = await import("./import/import.js");
    return this.#run((root) => runImport(root, paths, options));
  }

  /** Writes the team's memory as the hosts' own rule files. Default: renews what was exported before. */
  async export(...call: Call<[targets: List], Api.ExportOptions>): Promise<Api.ExportResult> {
    const [options, targets] = readCall<[List], Api.ExportOptions>("export", 1, call);
    const { exportMemory } = await import("./setup/export/export.js");
    return this.#read((view) => exportMemory(view, targets, options), false);
  }

  /** Leaves memrepo: plain instruction files with every active team rule, and no hook. Memory and private state stay. */
  async eject(options: { dryRun?: boolean } = {}): Promise<Api.EjectResult> {
    const { eject } = await import("./setup/eject/eject.js");
    return this.#read((view) => eject(view, known("eject", options)), false);
  }

  /** The next unread evidence with an instruction, for any agent to answer. */
  distill(options: Api.BriefOptions): Promise<Api.Brief>;
  /** Turns new evidence into candidates, and returns the inbox. */
  distill(options?: Api.DistillOptions): Promise<Api.DistillResult>;
  async distill(options: Api.DistillOptions | Api.BriefOptions = {}): Promise<Api.DistillResult | Api.Brief> {
    const { distill } = await import("./learn/distill/distill.js");
    return this.#run((root) => distill(root, known("distill", options)));
  }

  /** The candidates that wait for review. */
  inbox(): Promise<Api.InboxResult>;
  /** Changes a candidate in place, through the gates. */
  inbox(action: "edit", candidate: List, options: Api.EditOptions): Promise<Api.InboxChangeResult>;
  /** Rejects candidates without making a branch. */
  inbox(action: "reject", candidates: List, options?: Api.InboxRejectOptions): Promise<Api.InboxChangeResult>;
  async inbox(action?: string, named: List = [], options = {}): Promise<Api.InboxResult> {
    if (typeof action !== "string") return this.#run((await import("./review/inbox/inbox.js")).inbox);
    const { editCandidate, rejectCandidates } = await import("./review/inbox/edit.js");
    const change = oneOf("action", action, ["edit", "reject"]) === "edit" ? editCandidate : rejectCandidates;
    return this.#run((root) => change(root, named, known("inbox", options)));
  }

  /** Commits the named or all pending candidates, less the rejected, to a branch off the base. */
  async promote(...call: Call<[candidates: List], Api.PromoteOptions>): Promise<Api.PromoteResult> {
    const [options, candidates] = readCall<[List], Api.PromoteOptions>("promote", 1, call);
    const { promote } = await import("./review/promote/promote.js");
    const { init } = await import("./setup/scaffold/init.js");
    return this.#run((root) => promote(root, candidates, options, (dir) => init({ root: dir, profile: "minimal" })));
  }

  /** Reads or updates the hand-off note, docs/progress.md. */
  async handoff(options: Api.HandoffOptions = {}): Promise<Api.HandoffResult> {
    const { handoff } = await import("./session/handoff/handoff.js");
    return this.#run((root) => handoff(root, known("handoff", options)));
  }

  /** What your sessions were given, refused and had to be told again, and what the last commits' files would have brought. */
  async stats(options: Api.StatsOptions = {}): Promise<Api.StatsResult> {
    const { stats } = await import("./health/stats.js");
    return this.#read((view) => stats(view, known("stats", options)));
  }

  /** Writes one self-contained HTML page of the committed team memory. */
  async report(options: Api.ReportOptions = {}): Promise<Api.ReportResult> {
    const { report } = await import("./health/report/report.js");
    return this.#read((view) => report(view, known("report", options)));
  }

  /** Confirms that a memory still holds: renews its date and its citations' hashes, and follows renamed code. */
  async revalidate(id: string, options: Api.RevalidateOptions = {}): Promise<Api.RevalidateResult> {
    const { revalidate } = await import("./review/edits/change.js");
    return this.#run((root) => revalidate(root, id, known("revalidate", options)));
  }

  /** Changes a memory in the working tree, through the gates. Its id stays. */
  async edit(id: string, options: Api.EditOptions): Promise<Api.AddResult> {
    const { edit } = await import("./review/edits/edit.js");
    return this.#run((root) => edit(root, id, known("edit", options ?? {})));
  }

  /** Deprecates a memory. Its file stays, and it no longer loads. */
  async retire(id: string, options: Api.RetireOptions = {}): Promise<Api.UpkeepResult> {
    const { retire } = await import("./review/edits/change.js");
    return this.#run((root) => retire(root, id, known("retire", options)));
  }

  /** Puts a memory in another layer, under the same id. */
  async move(id: string, layer: MoveLayer, options: Api.MoveOptions = {}): Promise<Api.MoveResult> {
    const { move } = await import("./review/edits/move.js");
    return this.#run((root) => move(root, id, layer, known("move", options)));
  }

  /** Proposes scenarios, crystals and merges in the inbox, and brings personal memory up to date. */
  consolidate(options?: Pick<Api.ConsolidateOptions, "rules" | "dryRun">): Promise<Api.ConsolidateResult>;
  /** With `brief`, the next portion for an agent; with `candidates`, what became of its answer. */
  consolidate(options: Api.ConsolidateOptions): Promise<Api.ConsolidateResult | Api.Brief | Receipt>;
  async consolidate(options: Api.ConsolidateOptions = {}): Promise<Api.ConsolidateResult | Api.Brief | Receipt> {
    const { consolidate } = await import("./learn/consolidate/task.js");
    return this.#run((root) => consolidate(root, known("consolidate", options)));
  }

  /** Removes the private state that is past your retention, unless it is undistilled or still referenced. */
  async prune(options: Api.PruneOptions = {}): Promise<Api.PruneResult> {
    const { prune } = await import("./learn/prune/prune.js");
    return this.#run((root) => prune(root, known("prune", options)));
  }

  /** What happened to one memory, or to all, from git's history: newest first. */
  async log(...call: Call<[id: string], Api.LogOptions>): Promise<Api.LogResult> {
    const [options, id] = readCall<[string], Api.LogOptions>("log", 1, call);
    const { log } = await import("./read/lookup/log.js");
    return this.#run((root) => log(root, id, options));
  }

  /** Adds hooks, the MCP server and skills to agent hosts' project settings, or takes them out again. */
  async connect(hosts: List, options: Api.ConnectOptions = {}): Promise<Api.ConnectResult> {
    const { connect } = await import("./setup/connect/connect.js");
    return this.#run((root) => connect(root, hosts, known("connect", options)));
  }

  /** The health of the root, with the command that mends each problem. It marks no candidate as shown. */
  async status(options: Api.StatusOptions = {}): Promise<Api.StatusResult> {
    const { status } = await import("./health/status.js");
    return this.#runDespiteSettings((root) => status(root, known("status", options)));
  }

  /** @internal For the console: the files that are meant for people, those that cannot be read included. */
  async files(): Promise<FilesResult> {
    return this.#runDespiteSettings(async (root) => (await import("./health/files.js")).listFiles(root));
  }

  /** @internal For the console: the switches alone, without the cost of `status`. */
  async switches(): Promise<Switches> {
    return this.#runDespiteSettings(async (root) => (await import("./health/result.js")).readSwitches(root));
  }

  /** Gets, sets or lists settings. */
  async config(
    action: "get" | "set" | "list",
    ...call: Call<[key: string, value: SettingValue], Api.ConfigOptions>
  ): Promise<Api.ConfigResult> {
    const [options, key, value] = readCall<[string, SettingValue], Api.ConfigOptions>("config", 2, call);
    const { config } = await import("./setup/config.js");
    return this.#runDespiteSettings((root) => config(root, action, key, value, options));
  }

  /** Does what a moment in an agent's session calls for. A failure is logged for `status`, not thrown. */
  async hook(event: Api.SessionEvent): Promise<Api.HookResult> {
    return this.#runDespiteSettings(async (root) => (await import("./session/hook.js")).hook(root, event));
  }

  async #run<Result>(step: (root: Root) => Promise<Result>): Promise<Result> {
    return this.#runDespiteSettings((root) => {
      assertUsableSettings(root);
      return step(root);
    });
  }

  /** A reader sees only what `trust` allows. */
  async #read<Result>(step: (view: View) => Promise<Result>, followsBase = true): Promise<Result> {
    return this.#run(async (root) => step(await (await import("./store/view.js")).openView(root, { followsBase })));
  }

  /** For the commands that report or mend faulty settings. */
  async #runDespiteSettings<Result>(step: (root: Root) => Promise<Result>): Promise<Result> {
    return withRoot(this.root, { onProgress: this.#onProgress }, step);
  }
}
