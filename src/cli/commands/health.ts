import type { HostStatus, RingZeroUse, StatusOptions, StatusProblem } from "../../health/result.js";
import type { MemoryUse } from "../../health/stats.js";
import {
  MemrepoError,
  type ReportOptions,
  type ReportResult,
  type StatsOptions,
  type StatsResult,
  type StatusResult,
} from "../../index.js";
import { PRIVATE_LAYERS, TRACKED_LAYERS } from "../../store/layout.js";
import { SWITCHES, type Switch } from "../../store/settings/definitions.js";
import { count, oneLine } from "../../text/lines.js";
import { groupBy } from "../../text/list.js";
import { codeSpan, escapeMarkdown, markdownTable } from "../../text/markdown/write.js";
import { type CommandSpec, MODEL_OFFER, numeric } from "../command.js";

export const statusCommand: CommandSpec<StatusOptions, StatusResult> = {
  summary: "show the health of the memory, and the command that mends each problem",
  examples: ["memrepo status", 'memrepo status --team >> "$GITHUB_STEP_SUMMARY"'],
  declare: (command) =>
    command
      .option("--team", "print only the team's problems, as Markdown, and nothing if there are none")
      .option("--dismiss", "first forget the hook failures so far"),
  run: async ({ options, open }) => (await open()).status(options),
  format: (status, { team }) => (team ? formatSummary(status.problems) : formatStatus(status)),
};

/** GitHub drops a step's summary that is over 1 MiB. */
const MOST_ROWS = 200;

function formatSummary(problems: readonly StatusProblem[]): string {
  if (problems.length === 0) return "";
  const rows = problems
    .slice(0, MOST_ROWS)
    .map(({ kind, message, fix }) => [kind, escapeMarkdown(message), codeSpan(fix)]);
  const more = problems.length > MOST_ROWS ? `, of which these are the first ${MOST_ROWS}` : "";
  return `\n## The memory has ${count(problems.length, "problem")}${more}\n\n${markdownTable(["kind", "problem", "remedy"], rows)}`;
}

const MOST_LISTED = 10;
const COLUMNS = ["given", "blocked", "repeated", "commits"] as const;

function describeUse(use: MemoryUse): string {
  const triggers = Object.entries(use.triggers).map(([trigger, times]) => `${trigger} ${times}`);
  return oneLine(`${use.id} ${triggers.length > 0 ? `(${triggers.join(", ")})` : ""}`);
}

function section(heading: string, lines: readonly string[], most = MOST_LISTED): string[] {
  const more = lines.length > most ? [`and ${lines.length - most} more; --json has all`] : [];
  return lines.length === 0 ? [] : ["", heading, ...[...lines.slice(0, most), ...more].map((line) => `  ${line}`)];
}

export const statsCommand: CommandSpec<StatsOptions, StatsResult> = {
  summary: "count what was given, refused and corrected again, and replay the last commits",
  examples: ["memrepo stats", "memrepo stats --since 2031-04-01 --commits 300"],
  declare: (command) =>
    command
      .option("--since <day>", "count the sessions from this day on")
      .option("--commits <n>", "how many of the last commits to replay (default: 100)", numeric("--commits")),
  run: async ({ options, open }) => (await open()).stats(options),
  format({ sessions, commits, memories, folders, problems, unused }) {
    const rows = memories
      .filter((use) => COLUMNS.some((column) => use[column] > 0))
      .map(
        (use) =>
          `${COLUMNS.map((column) => String(use[column]).padStart(column.length)).join("  ")}  ${describeUse(use)}`,
      );
    const bare = folders.filter((folder) => folder.memories.length === 0);
    return [
      `Counted ${count(sessions, "session")} of yours, and replayed ${count(commits, "commit")}.`,
      ...(problems.length > 0 ? ["", ...describeProblems(problems)] : []),
      ...section(`  ${COLUMNS.join("  ")}  memory`, rows, 40),
      ...section('Nothing brought these. Give one a trigger, or "memrepo retire" it:', unused.map(oneLine)),
      ...section(
        "Busy folders with no memory:",
        bare.map((folder) => `${oneLine(folder.path)} (${count(folder.commits, "commit")})`),
      ),
    ].join("\n");
  },
};

export const reportCommand: CommandSpec<ReportOptions, ReportResult> = {
  summary: "write one HTML page of the committed team memory, which opens with no network",
  examples: ["memrepo report --private --open", "memrepo report --out public/memory.html"],
  declare: (command) =>
    command
      .option("--out <file>", "where to write it (default: in your private folder)")
      .option("--private", "add your own counts and inbox; not for publishing")
      .option("--open", "open it in your browser"),
  run: async ({ options, open }) => (await open()).report(options),
  format: ({ path }) => path,
};

export const consoleCommand: CommandSpec<object, object> = {
  summary: "edit memories, flip switches and review the inbox in a terminal",
  examples: ["memrepo console"],
  async run({ open, options }) {
    if (options.json || !process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === "dumb") {
      throw new MemrepoError("no-terminal", 'The console needs a terminal, and prints no JSON. Use "memrepo status".');
    }
    await (await import("../console/run.js")).runConsole(await open());
    return {};
  },
  format: () => "",
};

const BAR_CELLS = 20;
const MOST_OF_A_KIND = 3;
const LABEL_WIDTH = 10;

export function formatStatus(status: StatusResult): string {
  const { layers, inactive, waiting, branches, switches, problems } = status;
  const tracked = TRACKED_LAYERS.map((layer) => `${layer} ${layers[layer]}`);
  const own = PRIVATE_LAYERS.flatMap((layer) => (layers[layer] > 0 ? `${layer} ${layers[layer]}` : []));
  const inbox = `${count(waiting.length, "candidate is", "candidates are")} waiting: memrepo inbox`;
  const sections: Record<string, string[]> = {
    Memories: [[...tracked, ...(inactive > 0 ? [`inactive ${inactive}`] : [])].join(", ")],
    Private: [`${own.join(", ") || "nothing yet"}, in ${status.privateDir}`],
    "Ring 0": status.ringZero
      .toSorted((first, second) => shareOf(second) - shareOf(first))
      .slice(0, 1)
      .map(describeRing),
    Inbox: [waiting.length > 0 ? inbox : "empty"],
    Branches: branches.length > 0 ? [...branches, "Not landed yet. To publish: memrepo promote --pr"] : [],
    Switches: [describeSwitches(SWITCHES, switches.all)],
    Guards: describeGuards(status),
    Agents: describeHosts(status),
    Model: status.hasModel ? [] : [MODEL_OFFER],
  };
  const overview = Object.entries(sections).flatMap(([label, lines]) =>
    lines.map((line, index) => (index === 0 ? label : "").padEnd(LABEL_WIDTH) + line),
  );
  return [...overview, "", ...(problems.length > 0 ? describeProblems(problems) : ["All is well."])].join("\n");
}

/** Whichever of the two budgets is nearer its end. */
function shareOf({ tokens, bytes, budget, omitted }: RingZeroUse): number {
  return omitted.length > 0 ? 1 : Math.min(1, Math.max(tokens / budget.tokens, bytes / budget.bytes) || 0);
}

function describeRing(use: RingZeroUse): string {
  const { tokens, bytes, budget, agent } = use;
  const bar = "█".repeat(Math.ceil(shareOf(use) * BAR_CELLS)).padEnd(BAR_CELLS, "░");
  const isBytesNearer = bytes / budget.bytes > tokens / budget.tokens;
  const size = isBytesNearer ? `${bytes} of ${budget.bytes} bytes` : `${tokens} of ${budget.tokens} tokens`;
  return `${bar} ${size}${agent === "all" ? "" : ` for ${agent}`}`;
}

function describeGuards({ guards }: StatusResult): string[] {
  if (!guards.enabled) return [`${guards.count}, switched off for you: memrepo config set guards.enabled true`];
  return guards.count > 0 ? [`${guards.count} on`] : [];
}

function describeSwitches(names: readonly Switch[], values: Record<Switch, boolean>): string {
  return names.map((name) => `${name} ${values[name] ? "on" : "off"}`).join(", ");
}

function describeHosts({ hosts, switches }: StatusResult): string[] {
  const lines = hosts.flatMap((host) => {
    const { agent, connected, lastRun } = host;
    const differing = SWITCHES.filter((name) => switches[agent][name] !== switches.all[name]);
    if (!connected && !lastRun && differing.length === 0) return [];
    const own = differing.length > 0 ? `; ${describeSwitches(differing, switches[agent])}` : "";
    return `${agent.padEnd(12)} ${connected ? "connected" : "not connected"}, ${describeLastRun(host)}${own}`;
  });
  return hosts.some(({ connected }) => connected) ? lines : [...lines, "none connected: memrepo connect <agent>"];
}

function describeLastRun({ lastRun }: HostStatus): string {
  const minutes = Math.floor((Date.now() - Date.parse(lastRun?.at ?? "")) / 60_000);
  if (Number.isNaN(minutes)) return "no hook has run yet";
  if (minutes < 1) return "last hook just now";
  if (minutes < 60) return `last hook ${count(minutes, "minute")} ago`;
  const hours = Math.floor(minutes / 60);
  return `last hook ${hours < 48 ? count(hours, "hour") : count(Math.floor(hours / 24), "day")} ago`;
}

function describeProblems(problems: StatusProblem[]): string[] {
  const lines = [...groupBy(problems, ({ kind }) => kind).values()].flatMap((alike) => {
    const shown = alike.slice(0, MOST_OF_A_KIND).flatMap(({ message, fix }) => [`! ${oneLine(message)}`, `  → ${fix}`]);
    const more = alike.length - MOST_OF_A_KIND;
    return more > 0 ? [...shown, `! And ${more} more of this kind.`, "  → memrepo status --json"] : shown;
  });
  return [`${count(problems.length, "problem")}:`, ...lines];
}
