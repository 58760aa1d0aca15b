import type { SearchHit, SearchOptions, SearchResult } from "../../search/search.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList, numeric } from "../command.js";

const LAYER_HELP =
  "core, platform, learnings, rollout_summaries (the default four), sessions, evidence, personal or all";

export const command: CommandSpec<SearchOptions, SearchResult> = {
  summary: "find memories by their words, best first",
  examples: [
    "memrepo search refund rounding",
    "memrepo search 缓存 --layer learnings --limit 3",
    "memrepo search flushQueue --layer evidence --since 2031-04-01",
  ],
  declare: (command) =>
    command
      .argument("<query...>", "plain words; put -- before a query that starts with a dash")
      .option("--layer <names>", LAYER_HELP, commaList)
      .option("--type <types>", "only these types, such as decision", commaList)
      .option("--tag <tags>", "only memories with one of these tags", commaList)
      .option("--status <names>", "active (default), draft, deprecated, superseded, expired or all", commaList)
      .option("--since <day>", "only from this day on, as YYYY-MM-DD")
      .option("--until <day>", "only up to and including this day")
      .option("--limit <count>", "at most this many hits (default: 10)", numeric("--limit")),
  run: async ({ args, options, open }) => (await open()).search(args.join(" "), options),
  format: ({ hits }) => (hits.length > 0 ? hits.map(formatHit).join("\n\n") : "No hits."),
};

function formatHit({ id, path, layer, title, snippet, date, status }: SearchHit, position: number): string {
  // A turn's title holds its date already.
  const labels = layer === "evidence" ? [layer] : [layer, date, status !== "active" && status].filter(Boolean);
  const place = layer === "evidence" ? id : path;
  return [`${position + 1}. ${title} (${labels.join(", ")})`, snippet, place].map(oneLine).join("\n   ");
}
