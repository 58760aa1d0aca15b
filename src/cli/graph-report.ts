import type { GraphEvent, GraphResult } from "../read/graph/graph.js";
import { describeSpan, type GraphFact, type GraphNode } from "../read/graph/network.js";
import { describeAttributes, ENTITY } from "../store/memory/entity.js";
import { count, oneLine } from "../text/lines.js";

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
