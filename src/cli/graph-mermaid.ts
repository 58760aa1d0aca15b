import type { GraphResult } from "../read/graph/graph.js";
import { describeSpan, type GraphFact, type GraphNode } from "../read/graph/network.js";
import { ENTITY } from "../store/memory/entity.js";
import { shorten } from "../text/lines.js";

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
