import type { GraphOptions, GraphResult } from "../../index.js";
import type { GraphEvent } from "../../read/graph/graph.js";
import { describeSpan, type GraphFact, type GraphNode } from "../../read/graph/network.js";
import { describeAttributes, ENTITY } from "../../store/memory/entity.js";
import { oneOf } from "../../text/errors.js";
import { count, oneLine, shorten } from "../../text/lines.js";
import { type CommandSpec, commaList, numeric } from "../command.js";

const FORMATS = {
  text: graphText,
  json: (result: GraphResult): string => JSON.stringify(result, undefined, 2),
  mermaid: graphMermaid,
};
type Format = keyof typeof FORMATS;

export const graphCommand: CommandSpec<GraphOptions & { format?: Format }, GraphResult> = {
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

export function graphText({ subject, nodes, facts, timeline, turns }: GraphResult): string {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const nameOf = (id: string): string => {
    const { name = id, type = "", summary } = byId.get(id) ?? {};
    const hasTwin = nodes.some((other) => other.name === name && other.id !== id && other.status === "active");
    return summary !== undefined && (type !== ENTITY || hasTwin) ? id : name;
  };
  const state = (fact: GraphFact, span = ""): string =>
    `${nameOf(fact.from)} ${fact.type} ${nameOf(fact.to)}${inBrackets([span, fact.automatic && "found automatically"], "; ")}`;
  const tell = (event: GraphEvent): string => {
    const node = "node" in event ? byId.get(event.node) : undefined;
    const attributes = inBrackets([describeAttributes(node?.attributes)], "");
    const value = event.event === "recorded" ? `: ${node?.summary}${attributes}` : "";
    const what = "fact" in event ? state(event.fact) : event.node + value;
    return `${event.date ?? "undated"} ${event.event} ${what}`;
  };

  const others = nodes.filter(({ id, type }) => id !== subject?.id && type !== "name");
  const latest = turns.latest.map(({ id, date }) => `${id} (${date})`);
  const sections: Array<[heading: string, lines: string[]]> = [
    [subject ? describeNode(subject) : "", subject ? describeSubject(subject) : []],
    timeline ? ["Timeline", timeline.map(tell)] : ["Facts", facts.map((fact) => state(fact, describeSpan(fact)))],
    [
      subject ? "Neighbours" : "Entities",
      others.map((node) => [describeNode(node), node.summary ?? []].flat().join(": ")),
    ],
    [`Named in ${count(turns.count, "turn")}, most recently`, latest],
  ];
  const text = sections
    .filter(([heading, lines], at) => (at === 0 ? heading : lines.length > 0))
    .map(([heading, lines]) => [heading, ...lines].map(oneLine).join("\n  "))
    .join("\n\n");
  return text || 'No entities yet. Add one with "memrepo add --type entity".';
}

function describeNode({ id, name, type, category, status, source }: GraphNode): string {
  const isMemory = id === source.id;
  const remarks = [
    category ?? type,
    status !== "active" && status,
    isMemory && source.origin && `from ${source.origin}`,
  ];
  if (isMemory && type !== ENTITY) return `${id}${inBrackets(remarks, ", ")}`;
  return `${name}${inBrackets([...remarks, isMemory && id], ", ")}`;
}

function describeSubject(node: GraphNode): string[] {
  const { summary = "", aliases, attributes } = node;
  const lines = [summary, aliases ? `also called ${aliases.join(", ")}` : "", describeAttributes(attributes)];
  return [...lines, describeSpan(node) && `on record ${describeSpan(node)}`].filter(Boolean);
}

function inBrackets(remarks: ReadonlyArray<string | false | undefined>, separator: string): string {
  const text = remarks.filter(Boolean).join(separator);
  return text && ` (${text})`;
}

const LABEL_LENGTH = 100;

/** A flowchart. What was found automatically is dotted. */
export function graphMermaid({ nodes, facts, timeline = [] }: GraphResult): string {
  // Ids are numbered, since a name such as "end" is a keyword.
  const keys = new Map(nodes.map(({ id }, at) => [id, `n${at}`]));
  const box = ({ id, name, type, category, status, summary = name }: GraphNode): string => {
    const remarks = [category ?? type, status !== "active" && status];
    const text = shorten(type === ENTITY ? name : summary, LABEL_LENGTH);
    return `${keys.get(id)}[${toLabel(`${text} (${remarks.filter(Boolean).join(", ") || "memory"})`)}]`;
  };
  const arrow = (fact: GraphFact): string => {
    const label = toLabel(`${shorten(fact.type, LABEL_LENGTH)} ${describeSpan(fact)}`.trim());
    return `${keys.get(fact.from)} ${fact.automatic ? "-.->" : "-->"}|${label}| ${keys.get(fact.to)}`;
  };
  const ended = timeline.flatMap((event) =>
    event.event === "ended" ? { ...event.fact, until: event.date ?? undefined } : [],
  );
  return ["flowchart LR", ...nodes.map(box), ...[...facts, ...ended].map(arrow)].join("\n  ");
}

/** Mermaid reads HTML, Markdown, icons and directives even inside quotes, but never in an entity code. */
function toLabel(text: string): string {
  const unsafe = /[^\p{L}\p{N}\p{M} ,()/_.-]|(?<![\p{L}\p{N}])[_.-]|_(?![\p{L}\p{N}])|(?<=^\d+)[.)]|(?<=www)\./gu;
  return `"${text.replace(/\s+/g, " ").replace(unsafe, (character) => `#${character.codePointAt(0)};`)}"`;
}
