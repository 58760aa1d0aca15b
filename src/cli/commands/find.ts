import type {
  EmbedOptions,
  EmbedResult,
  LoadOptions,
  LoadResult,
  RecallOptions,
  RecallResult,
  SearchOptions,
  SearchResult,
} from "../../index.js";
import type { SearchHit } from "../../search/search.js";
import { AGENTS } from "../../store/layout.js";
import { count, oneLine } from "../../text/lines.js";
import { type CommandSpec, commaList, numeric } from "../command.js";

const LAYER_HELP =
  "core, platform, learnings, rollout_summaries, instructions (the default five), sessions, evidence, personal or all";

export const searchCommand: CommandSpec<SearchOptions, SearchResult> = {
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

export const loadCommand: CommandSpec<LoadOptions, LoadResult> = {
  summary: "print the context that an agent needs before work",
  examples: ["memrepo load --agent codex", 'memrepo load --task "fix refund rounding" --path src/billing/money.ts'],
  declare: (command) =>
    command
      .option("--ring <n>", "load rings 0 to n (default: 0, or 1 given a task, path or command)", numeric("--ring"))
      .option("--agent <agent>", AGENTS.join(", "))
      .option("--task <text>", "what the agent is about to do")
      .option("--path <files...>", "the files in hand, relative to the project")
      .option("--command <line>", "a shell line that the agent is about to run")
      .option("--explain", "also say why each memory was or was not given")
      .option("--budget <tokens>", "default: the settings budget.ring0 and budget.load", numeric("--budget"))
      .option("--max-bytes <bytes>", "a cap on the whole text", numeric("--max-bytes")),
  run: async ({ options, open }) => (await open()).load(options),
  format: ({ text, explanation = [] }) =>
    [
      text,
      ...explanation.map(({ id, given, reason }) => oneLine(`${given ? "given" : "not given"} ${id}: ${reason}`)),
    ].join("\n"),
};

export const recallCommand: CommandSpec<RecallOptions, RecallResult> = {
  summary: 'answer "what happened before?" with one text drawn from every layer',
  examples: [
    "memrepo recall",
    'memrepo recall "why did we drop the job queue"',
    "memrepo recall queue --as-of 2026-03-01",
  ],
  declare: (command) =>
    command
      .argument("[query...]", "a question or a subject; without one, where work stands")
      .option("--budget <tokens>", "default: the setting budget.recall", numeric("--budget"))
      .option("--as-of <day>", "answer as things stood on that day"),
  run: async ({ args, options, open }) => (await open()).recall(args.join(" "), options),
  format: ({ text }) => text || "Nothing is remembered about that.",
};

export const embedCommand: CommandSpec<EmbedOptions, EmbedResult> = {
  summary: "fetch the vectors that semantic search lacks",
  writes: true,
  examples: ["memrepo embed", "memrepo embed --layer all"],
  declare: (command) => command.option("--layer <names>", "as for search (default: all but personal)", commaList),
  run: async ({ options, open }) => (await open()).embed(options),
  format: ({ texts, added }, { dryRun }) =>
    dryRun
      ? `Dry run: up to ${count(texts, "text")} would be sent.`
      : `Embedded ${count(added, "text")}; ${texts - added} had a vector already.`,
};
