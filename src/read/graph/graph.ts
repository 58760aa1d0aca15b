import { ambiguousName, ENTITY, nameKey, suggestNames } from "../../store/memory/entity.js";
import type { View } from "../../store/view.js";
import { dayOption, localDay } from "../../text/dates.js";
import { MemrepoError, wholeNumber } from "../../text/errors.js";
import { byCodeUnit, count } from "../../text/lines.js";
import type { List } from "../../text/list.js";
import {
  changesOf,
  type Edge,
  factOn,
  type GraphFact,
  type GraphNode,
  groupEdges,
  LINKS_TO,
  MENTIONS,
  type Network,
  type Source,
  SUPERSEDES,
} from "./network.js";
import { readGraph, type WholeGraph } from "./sources.js";

export interface GraphOptions {
  /** How many steps from the subject. Default: 1. */
  depth?: number;
  /** Also list what changed, oldest first. */
  timeline?: boolean;
  /** Answer as things stood on this day. */
  asOf?: string;
  /** Default: the four tracked layers and `evidence`. Also `sessions`, `personal` and `all`. */
  layer?: List;
  /** At most this many facts. Default: 50. */
  limit?: number;
}

/** A version of the subject was recorded or ceased to hold, or a fact began or ended. `date` is null when unknown. */
export type GraphEvent = { date: string | null } & (
  | { event: "recorded" | "retired"; node: string }
  | { event: "began" | "ended"; fact: GraphFact }
);

export interface GraphResult {
  /** The version of what was asked for that holds on the day. Null when nothing was. */
  subject: GraphNode | null;
  asOf: string;
  /** The subject, and every node that a fact or an event names, each with its status on the day. */
  nodes: GraphNode[];
  facts: GraphFact[];
  timeline?: GraphEvent[];
  /** The turns of evidence that name the subject. */
  turns: { count: number; latest: Source[] };
  warnings: string[];
}

const DEFAULT_LIMIT = 50;
const LATEST_TURNS = 3;

/** The neighbours and facts of a memory or an entity; without one, the entities and how they relate. */
export async function graph(root: View, reference: string | undefined, options: GraphOptions): Promise<GraphResult> {
  const day = dayOption("--as-of", options.asOf ?? localDay());
  const depth = wholeNumber("depth", options.depth ?? 1, 1);
  const limit = wholeNumber("limit", options.limit ?? DEFAULT_LIMIT, 1);
  const warnings: string[] = [];
  const whole = await readGraph(root, options.layer, warnings);
  const { network, mentions } = whole;

  const subject = reference?.trim() ? findSubject(network, reference.trim(), day, warnings) : undefined;
  const { relations, leftOut } = walk(whole, subject, { day, depth, limit, withPast: options.timeline === true });
  if (leftOut > 0) warnings.push(`At least ${count(leftOut, "more fact")} left out. Raise --limit to see them.`);
  const facts = relations.flatMap((edges) => factOn(edges, day) ?? []);
  const versions = subject ? network.versionsOf(subject) : [];
  const timeline = options.timeline ? toTimeline(versions, relations, day) : undefined;
  const turns = mentions.turnsNaming(versions).filter(({ date = day }) => date <= day);

  const isListed = (node: GraphNode): boolean =>
    node.type === ENTITY && node.id === node.source.id && network.statusOn(node, day) === "active";
  const ids = new Set([
    ...(subject ? [subject] : [...network.nodes.values()].filter(isListed)).map(({ id }) => id),
    ...facts.flatMap(({ from, to }) => [from, to]),
    ...(timeline ?? []).flatMap((event) => ("fact" in event ? [event.fact.from, event.fact.to] : event.node)),
  ]);
  const nodes = [...ids]
    .flatMap((id) => network.nodes.get(id) ?? [])
    .map((node) => ({ ...node, status: network.statusOn(node, day) }));
  return {
    subject: (subject && nodes[0]) ?? null,
    asOf: day,
    nodes,
    facts,
    ...(timeline && { timeline }),
    turns: { count: turns.length, latest: turns.slice(-LATEST_TURNS).reverse() },
    warnings,
  };
}

/** By id, then an entity's name, then a memory's path or title. */
function findSubject(network: Network, reference: string, day: string, warnings: readonly string[]): GraphNode {
  const nodes = [...network.nodes.values()];
  const key = nameKey(reference);
  const ways = [
    (): GraphNode[] => nodes.filter(({ id }) => id === reference.normalize("NFC")),
    (): GraphNode[] => network.namedOn(reference, day),
    (): GraphNode[] =>
      nodes.filter(({ id, name, source }) => id === source.id && (source.path === reference || nameKey(name) === key)),
  ];
  for (const find of ways) {
    const [match, ...twins] = new Set(find().map((node) => network.versionOn(node, day)));
    if (match && twins.length > 0) throw ambiguousName(reference, [match, ...twins]);
    if (match) return match;
  }
  const names = nodes.flatMap(({ type, name, aliases = [] }) => (type === ENTITY ? [name, ...aliases] : []));
  const near = suggestNames(reference, names) || suggestNames(reference, [...network.nodes.keys()]);
  const hint = near || ' "memrepo graph" lists the entities, and "memrepo search" finds any word.';
  const unread = warnings[0] ? ` ${warnings[0]}` : "";
  throw new MemrepoError("unknown-id", `Nothing has the id or name "${reference}".${hint}${unread}`);
}

function toTimeline(versions: readonly GraphNode[], relations: readonly Edge[][], day: string): GraphEvent[] {
  const ofVersions = versions
    .filter(({ id, source }) => id === source.id)
    .flatMap(({ id, since, until }): GraphEvent[] => [
      { date: since ?? null, event: "recorded", node: id },
      ...(until ? [{ date: until, event: "retired" as const, node: id }] : []),
    ]);
  const ofFacts = relations
    .flatMap((edges) => changesOf(edges, day))
    // The subject's own versions tell of that already.
    .filter(({ fact }) => fact.type !== SUPERSEDES || !versions.some(({ id }) => id === fact.to))
    .map(({ date, holds, fact }): GraphEvent => ({ date: date ?? null, event: holds ? "began" : "ended", fact }))
    .sort((first, second) => Number(first.event === "began") - Number(second.event === "began"));
  return [...ofVersions, ...ofFacts]
    .filter(({ date }) => (date ?? day) <= day)
    .sort((first, second) => byCodeUnit(first.date ?? "", second.date ?? ""));
}

interface WalkLimits {
  day: string;
  depth: number;
  limit: number;
  /** Also follow the relations that had ended by that day. */
  withPast: boolean;
}

/** Gives the edges of each relation, breadth first from a node. Without one, takes the relations between all entities. */
function walk(
  { network, mentions }: WholeGraph,
  start: GraphNode | undefined,
  reach: WalkLimits,
): { relations: Edge[][]; leftOut: number } {
  const { day, depth, limit, withPast } = reach;
  const isEntity = (id: string): boolean => network.nodes.get(id)?.type === ENTITY;
  const edgesOf = (node: GraphNode): Edge[] =>
    start
      ? [...network.edgesOf(node), ...mentions.of(node)]
      : network.edgesOf(node).filter(({ from, to }) => isEntity(from) && isEntity(to));
  const [relations, visited, joined] = [new Map<string, Edge[]>(), new Set<GraphNode>(), new Set<string>()];
  let frontier = start ? [start] : [...network.nodes.values()].filter(({ id }) => isEntity(id));

  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const nodes = [...new Set(frontier.flatMap((node) => network.versionsOf(node)))].filter(
      (node) => !visited.has(node),
    );
    for (const node of nodes) visited.add(node);
    const reached = [...groupEdges(network, new Set(nodes.flatMap(edgesOf)), day)]
      .flatMap(([key, edges]) => {
        const fact = factOn(edges, day) ?? (withPast ? changesOf(edges, day).at(-1)?.fact : undefined);
        return fact && !relations.has(key) ? { key, edges, fact } : [];
      })
      .sort((first, second) => mostTellingFirst(first.fact, second.fact))
      .filter(({ fact }) => {
        // A mention adds nothing to a relation between the same two.
        const pair = [fact.from, fact.to].sort().join("\n");
        const isNew = fact.type !== MENTIONS || !joined.has(pair);
        joined.add(pair);
        return isNew;
      });
    const taken = reached.slice(0, limit - relations.size);
    for (const { key, edges } of taken) relations.set(key, edges);
    if (taken.length < reached.length) {
      return { relations: [...relations.values()], leftOut: reached.length - taken.length };
    }
    frontier = taken.flatMap(({ fact }) => [fact.from, fact.to]).flatMap((id) => network.nodes.get(id) ?? []);
  }
  return { relations: [...relations.values()], leftOut: 0 };
}

function mostTellingFirst(first: GraphFact, second: GraphFact): number {
  const rank = ({ type }: GraphFact): number => [LINKS_TO, MENTIONS].indexOf(type);
  return (
    rank(first) - rank(second) ||
    byCodeUnit(second.since ?? "", first.since ?? "") ||
    byCodeUnit(first.from + first.type + first.to, second.from + second.type + second.to)
  );
}
