import type { GraphOptions, GraphResult } from "../../read/graph/graph.js";
import { oneOf } from "../../text/errors.js";
import { type CommandSpec, commaList, numeric } from "../command.js";
import { graphMermaid } from "../graph-mermaid.js";
import { graphText } from "../graph-report.js";

const FORMATS = {
  text: graphText,
  json: (result: GraphResult): string => JSON.stringify(result, undefined, 2),
  mermaid: graphMermaid,
};
type Format = keyof typeof FORMATS;

export const command: CommandSpec<GraphOptions & { format?: Format }, GraphResult> = {
  summary: "show what a memory or an entity is connected to, today or on an earlier day",
  examples: [
    "memrepo graph ledger --depth 2",
    "memrepo graph hold-seats-in-postgres-54060a --as-of 2026-07-01",
    "memrepo graph eu-west-1 --timeline",
    "memrepo graph --format mermaid",
  ],
  declare: (command) =>
    command
      .argument("[name...]", "an id, or an entity's name or alias; without one, all entities")
      .option("--depth <steps>", "how far to follow relations (default: 1)", numeric("--depth"))
      .option("--timeline", "what changed, oldest first")
      .option("--as-of <day>", "answer as things stood on that day")
      .option("--layer <layers>", "default: the tracked layers and evidence; also sessions, personal, all", commaList)
      .option("--limit <count>", "at most this many facts (default: 50)", numeric("--limit"))
      .option("--format <format>", "text (default), json or mermaid", (format) =>
        oneOf("format", format, Object.keys(FORMATS)),
      ),
  run: async ({ args, options, open }) => (await open()).graph(args.join(" "), options),
  format: (result, { format = "text" }) => FORMATS[format](result),
};
