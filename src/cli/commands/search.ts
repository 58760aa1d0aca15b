import type { SearchHit, SearchOptions, SearchResult } from "../../search/search.js";
import { oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList, numeric } from "../command.js";

const LAYER_HELP =
  "core, platform, learnings, rollout_summaries, instructions (the default five), sessions, evidence, personal or all";

export const command: CommandSpec<SearchOptions, SearchResult> = {
  summary: "find memories and sections of instruction files by their words, best first",
  examples: [
    "memrepo search refund rounding",
    "memrepo search 缓存 --layer learnings --limit 3",
    "memrepo search flushQueue --layer evidence --since 2031-04-01",
    `memrepo search '"connection reset"' --explain`,
    "memrepo search --since 2031-04-01 --until 2031-04-02",
  ],
  declare: (command) =>
    command
      .argument("[query...]", 'words and "quoted phrases"; put -- before a query that starts with a dash')
      .option("--layer <names>", LAYER_HELP, commaList)
      .option("--type <types>", "only these types, such as decision", commaList)
      .option("--tag <tags>", "only memories with one of these tags", commaList)
      .option("--status <names>", "active (default), draft, deprecated, superseded, expired or all", commaList)
      .option("--since <day>", "only from this day on, as YYYY-MM-DD; with no query, lists evidence in time order")
      .option("--until <day>", "only up to and including this day")
      .option("--limit <count>", "at most this many hits (default: 10, or 50 with no query)", numeric("--limit"))
      .option("--explain", "show how each score came about"),
  run: async ({ args, options, open }) => (await open()).search(args.join(" "), options),
  format: ({ hits }) => (hits.length > 0 ? hits.map(formatHit).join("\n\n") : "No hits."),
};

function formatHit(hit: SearchHit, position: number): string {
  const { id, path, layer, title, snippet, date, status } = hit;
  // A turn's title holds its date already.
  const labels =
    layer === "evidence"
      ? [layer]
      : [
          layer,
          hit.origin && `from ${hit.origin}`,
          date,
          status !== "active" && status,
          hit.stale && "stale: its cited code has changed or is gone",
        ].filter(Boolean);
  const place = layer === "evidence" ? id : [path, hit.line].filter(Boolean).join(":");
  return [`${position + 1}. ${title} (${labels.join(", ")})`, snippet, place, ...formatScore(hit)]
    .map(oneLine)
    .join("\n   ");
}

function formatScore({ score, explanation }: SearchHit): string[] {
  if (explanation === undefined) return [];
  const terms = explanation.terms.map((part) => `${part.term} ${part.score.toFixed(2)}`);
  const multipliers = Object.entries(explanation.multipliers).map(([name, value]) => ` × ${name} ${value.toFixed(2)}`);
  const ofWords = `(${terms.join(" + ")})${multipliers.join("")}`;
  if (explanation.semantic === undefined) return [`score ${score.toFixed(2)} = ${ofWords}`];
  const { words, meaning, similarity } = explanation.semantic;
  return [
    `score ${score.toFixed(2)} = words ${words.toFixed(2)} + meaning ${meaning.toFixed(2)} (cosine ${similarity.toFixed(2)})`,
    ...(terms.length > 0 ? [`words from ${ofWords}`] : []),
  ];
}
