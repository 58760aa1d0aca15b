import type { MemoryUse, StatsOptions, StatsResult } from "../../health/stats.js";
import { count, oneLine } from "../../text/lines.js";
import { type CommandSpec, numeric } from "../command.js";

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

export const command: CommandSpec<StatsOptions, StatsResult> = {
  summary: "count what was given, refused and corrected again, and replay the last commits",
  examples: ["memrepo stats", "memrepo stats --since 2031-04-01 --commits 300"],
  declare: (command) =>
    command
      .option("--since <day>", "count the sessions from this day on")
      .option("--commits <n>", "how many of the last commits to replay (default: 100)", numeric("--commits")),
  run: async ({ options, open }) => (await open()).stats(options),
  format({ sessions, commits, memories, folders, repeats, unused }) {
    const rows = memories
      .filter((use) => COLUMNS.some((column) => use[column] > 0))
      .map(
        (use) =>
          `${COLUMNS.map((column) => String(use[column]).padStart(column.length)).join("  ")}  ${describeUse(use)}`,
      );
    const bare = folders.filter((folder) => folder.memories.length === 0);
    return [
      `Counted ${count(sessions, "session")} of yours, and replayed ${count(commits, "commit")}.`,
      ...section(
        "Corrected again:",
        repeats.map(({ message, fix }) => `${oneLine(message)}\n    → ${fix}`),
      ),
      ...section(`  ${COLUMNS.join("  ")}  memory`, rows, 40),
      ...section('Nothing brought these. Give one a trigger, or "memrepo retire" it:', unused.map(oneLine)),
      ...section(
        "Busy folders with no memory:",
        bare.map((folder) => `${oneLine(folder.path)} (${count(folder.commits, "commit")})`),
      ),
    ].join("\n");
  },
};
