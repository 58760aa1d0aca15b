import { ENTITY } from "../../store/entity.js";
import { byCodeUnit } from "../../text/lines.js";
import { changesOf, factOn, groupClaims } from "./facts.js";
import { type Claim, type GraphFact, type GraphNode, LINKS_TO, MENTIONS } from "./model.js";
import type { WholeGraph } from "./sources.js";

export interface WalkLimits {
  day: string;
  depth: number;
  limit: number;
  /** Also follow the relations that had ended by that day. */
  withPast: boolean;
}

export interface Walked {
  /** For each relation that was reached, its claims: nearest first, and then the most telling. */
  relations: Claim[][];
  /** How many more there were at the step that reached the limit. */
  leftOut: number;
}

/** Breadth first from a node. Without one, takes the relations between all entities. */
export function walk({ network, findings }: WholeGraph, start: GraphNode | undefined, reach: WalkLimits): Walked {
  const { day, depth, limit, withPast } = reach;
  const isEntity = (id: string): boolean => network.nodes.get(id)?.type === ENTITY;
  const claimsOf = (node: GraphNode): Claim[] =>
    start
      ? [...network.claimsOf(node), ...findings.mentionsOf(node)]
      : network.claimsOf(node).filter(({ from, to }) => isEntity(from) && isEntity(to));
  const [relations, visited, joined] = [new Map<string, Claim[]>(), new Set<GraphNode>(), new Set<string>()];
  let frontier = start ? [start] : [...network.nodes.values()].filter(({ id }) => isEntity(id));

  for (let step = 0; step < depth && frontier.length > 0; step++) {
    const nodes = [...new Set(frontier.flatMap((node) => network.versionsOf(node)))].filter(
      (node) => !visited.has(node),
    );
    for (const node of nodes) visited.add(node);
    const reached = [...groupClaims(network, new Set(nodes.flatMap(claimsOf)), day)]
      .flatMap(([key, claims]) => {
        const fact = factOn(claims, day) ?? (withPast ? changesOf(claims, day).at(-1)?.fact : undefined);
        return fact && !relations.has(key) ? { key, claims, fact } : [];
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
    for (const { key, claims } of taken) relations.set(key, claims);
    if (taken.length < reached.length) {
      return { relations: [...relations.values()], leftOut: reached.length - taken.length };
    }
    frontier = taken.flatMap(({ fact }) => [fact.from, fact.to]).flatMap((id) => network.nodes.get(id) ?? []);
  }
  return { relations: [...relations.values()], leftOut: 0 };
}

function mostTellingFirst(first: GraphFact, second: GraphFact): number {
  const rank = ({ type, automatic }: GraphFact): number =>
    type === MENTIONS ? 3 : type === LINKS_TO ? 2 : Number(automatic);
  return (
    rank(first) - rank(second) ||
    byCodeUnit(second.since ?? "", first.since ?? "") ||
    byCodeUnit(first.from + first.type + first.to, second.from + second.type + second.to)
  );
}
