import { type Details, ENTITY, nameKey, namesOf, type Relation, readDetails } from "../../store/memory/entity.js";
import { type Memory, textOf } from "../../store/memory/memory.js";
import { addDays, localDay, readDay } from "../../text/dates.js";
import { byCodeUnit } from "../../text/lines.js";
import { append } from "../../text/list.js";

export const SUPERSEDES = "supersedes";
export const MENTIONS = "mentions";
export const LINKS_TO = "links_to";

/** Days as `YYYY-MM-DD`. `until` is the first on which it no longer holds, so one span ends where the next begins. */
export interface Validity {
  since?: string | undefined;
  until?: string | undefined;
}

/** A memory or a turn. */
export interface Source {
  id: string;
  path: string;
  /** The read-only root that it comes from, if any. */
  origin?: string | undefined;
  date?: string | undefined;
}

/** A memory or a cited file. */
export interface GraphNode extends Validity, Omit<Details, "relations"> {
  id: string;
  name: string;
  /** A memory's type. A file is an `entity`. */
  type: string;
  status: string;
  summary?: string;
  /** Its own file, or the memory that first names it. */
  source: Source;
}

/** One statement of a relation between two nodes. */
export interface Edge extends Validity {
  from: string;
  type: string;
  to: string;
  /** A mention, which nobody wrote down as a relation or a link. */
  automatic: boolean;
  source: Source;
}

/** A relation, with everything that states it. */
export interface GraphFact extends Omit<Edge, "source"> {
  sources: Source[];
}

function isWithin({ since, until }: Validity, day: string): boolean {
  return (since === undefined || since <= day) && (until === undefined || day < until);
}

export function earliest(...days: Array<string | undefined>): string | undefined {
  return days.filter((day) => day !== undefined).sort()[0];
}

export function describeSpan({ since, until }: Validity): string {
  return [since && `since ${since}`, until && `until ${until}`].filter(Boolean).join(" ");
}

/** Nodes and edges of all times. It starts with what the memories' headers say; links are added to it. */
export class Network {
  readonly nodes: Map<string, GraphNode> = new Map();
  /** The memories of which it is known when they held. Drafts, and those retired on an unknown day, state nothing. */
  readonly witnesses: Array<{ memory: Memory; node: GraphNode }> = [];
  readonly #today = localDay();
  readonly #edges = new Map<string, Edge[]>();
  readonly #named = new Map<string, GraphNode[]>();
  readonly #newer = new Map<string, Memory[]>();
  readonly #older = new Map<string, Memory[]>();

  constructor(all: readonly Memory[], statusOf: (memory: Memory) => string) {
    // The project's own come first, and win an id that another root has too.
    const memories = new Map<string, Memory>();
    for (const memory of all) if (!memories.has(memory.id)) memories.set(memory.id, memory);
    for (const newer of memories.values()) {
      for (const older of newer.supersedes.flatMap((id) => memories.get(id) ?? [])) {
        if (older === newer || newer.status === "draft" || statusOf(older) !== "superseded") continue;
        append(this.#newer, older.id, newer);
        append(this.#older, newer.id, older);
      }
    }
    for (const memory of memories.values()) this.#addMemory(memory, statusOf(memory));
    for (const { memory, node } of this.witnesses) this.#addRelations(memory, node);
  }

  addNode(node: GraphNode, names: readonly string[]): GraphNode {
    this.nodes.set(node.id, node);
    for (const key of new Set(names.map(nameKey))) append(this.#named, key, node);
    return node;
  }

  addEdge(edge: Edge): void {
    if (edge.from !== edge.to) for (const end of [edge.from, edge.to]) append(this.#edges, end, edge);
  }

  /** The entities that have or had a name. */
  named(name: string): GraphNode[] {
    return this.#named.get(nameKey(name)) ?? [];
  }

  /** The node that an id or a name stands for in a text of some day. Undefined when that is not one node. */
  resolve(reference: string, day: string = this.#today): GraphNode | undefined {
    const [match, twin] = this.namedOn(reference, day);
    return this.nodes.get(reference.normalize("NFC")) ?? (twin ? undefined : match);
  }

  /** What a name stands for on a day. Entities in force hide others, and the project's own those of other roots. */
  namedOn(name: string, day: string): GraphNode[] {
    const named = this.named(name);
    const holders = named.filter((node) => this.statusOn(node, day) === "active");
    const versions = [...new Set(holders.length > 0 ? holders : named.map((node) => this.versionOn(node, day)))];
    return versions.filter(({ source }) => source.origin === versions[0]?.source.origin);
  }

  edgesOf(node: GraphNode): Edge[] {
    return this.#edges.get(node.id) ?? [];
  }

  statusOn(node: GraphNode, day: string): string {
    if (node.since !== undefined && day < node.since) return "not yet recorded";
    return node.until !== undefined && isWithin(node, day) ? "active" : node.status;
  }

  /** The node with all that it replaced and all that replaced it, oldest first. */
  versionsOf(node: GraphNode): GraphNode[] {
    return [...new Set([...this.#follow(node, this.#older).reverse(), ...this.#follow(node, this.#newer)])];
  }

  /** The version in force on a day; failing that, the one nearest to it. */
  versionOn(node: GraphNode, day: string): GraphNode {
    const line = this.#follow(node, day < (node.since ?? day) ? this.#older : this.#newer);
    return line.find((version) => this.statusOn(version, day) === "active") ?? line.at(-1) ?? node;
  }

  #follow(start: GraphNode, steps: ReadonlyMap<string, Memory[]>): GraphNode[] {
    const ids = new Set([start.id]);
    for (const id of ids) for (const next of steps.get(id) ?? []) ids.add(next.id);
    return [...ids].flatMap((id) => this.nodes.get(id) ?? []);
  }

  #addMemory(memory: Memory, status: string): void {
    const { id, path, origin, title: name, type, summary, expires } = memory;
    const { relations: _, ...details } = readDetails(memory.fields);
    const since = this.#firstDayOf(memory);
    const replaced = this.#newer.get(id)?.map((newer) => this.#firstDayOf(newer) ?? this.#today) ?? [];
    const lapsed = status === "expired" && expires ? addDays(expires, 1) : undefined;
    const retired = status === "deprecated" ? readDay(textOf(memory.fields.retired)).day : undefined;
    const until = earliest(...replaced, ...[lapsed, retired].map((day) => day && earliest(day, this.#today)));
    const source = { id, path, origin, date: since };
    const node = { id, name, type, status, summary, ...details, since, until, source };
    this.addNode(node, status === "draft" ? [] : namesOf(memory));
    if (status === "active" || until !== undefined) this.witnesses.push({ memory, node });
    for (const older of this.#older.get(id) ?? []) {
      this.addEdge({ from: id, type: SUPERSEDES, to: older.id, since, automatic: false, source });
    }
  }

  /** A memory from a time zone that is a day ahead holds here already. */
  #firstDayOf({ fields, date }: Memory): string | undefined {
    const day = readDay(textOf(fields.created)).day ?? date;
    return day && earliest(day, this.#today);
  }

  #addRelations(memory: Memory, node: GraphNode): void {
    const later = (this.#newer.get(node.id) ?? []).flatMap(relationsOf);
    for (const { type, to, since, until } of relationsOf(memory)) {
      // A move is often written down after the fact, with the day on which it happened.
      const rivals = later.filter((other) => other.type === type);
      const moved = rivals.some((other) => other.to === to)
        ? rivals.filter((other) => other.to === to && other.since === since).map((other) => other.until)
        : rivals.map((other) => other.since);
      const end = earliest(until, node.until, ...moved);
      const isHistory = until !== undefined && until <= (node.since ?? "");
      this.addEdge({
        from: node.id,
        type,
        to: (this.resolve(to) ?? this.#addMissing(to, node)).id,
        since: since ?? (isHistory ? undefined : node.since),
        until: end,
        automatic: false,
        source: node.source,
      });
    }
  }

  #addMissing(id: string, { source }: GraphNode): GraphNode {
    return this.addNode({ id, name: id, type: ENTITY, status: "missing", source }, []);
  }
}

function relationsOf({ fields }: Memory): Relation[] {
  const toDay = (typed = ""): string | undefined => readDay(typed).day;
  // A date that cannot be read must not turn a relation that ended into one that holds.
  return (readDetails(fields).relations ?? [])
    .filter(({ since, until }) => [since, until].every((typed) => typed === undefined || toDay(typed)))
    .map((relation) => ({ ...relation, since: toDay(relation.since), until: toDay(relation.until) }));
}

export function unreadDateWarnings(memories: readonly Memory[]): string[] {
  return memories.flatMap(({ path, fields }) =>
    (fields.relations ? (readDetails(fields).relations ?? []) : [])
      .flatMap(({ since, until }) => [since, until])
      .flatMap((typed) => {
        const problem = typed && readDay(typed).problem;
        return problem ? `Skipped a relation in ${path}: "${typed}" ${problem}.` : [];
      }),
  );
}

/** Groups the edges that state the same relation. An entity is one, whichever of its versions an edge names. */
export function groupEdges(network: Network, edges: Iterable<Edge>, day: string): Map<string, Edge[]> {
  const current = (id: string): string => {
    const node = network.nodes.get(id);
    const version = node?.type === ENTITY ? network.versionOn(node, day) : undefined;
    return version?.type === ENTITY ? version.id : id;
  };
  const groups = new Map<string, Edge[]>();
  for (const edge of edges) {
    const [from, to] = edge.type === SUPERSEDES ? [edge.from, edge.to] : [current(edge.from), current(edge.to)];
    if (from !== to) append(groups, [from, edge.type, to].join("\n"), { ...edge, from, to });
  }
  return groups;
}

/** The fact, if the edges of one relation make it hold on a day. */
export function factOn(edges: readonly Edge[], day: string): GraphFact | undefined {
  const deciding = edges
    .filter((edge) => isWithin(edge, day))
    .sort((first, second) => byCodeUnit(first.since ?? "", second.since ?? ""));
  if (deciding[0] === undefined) return undefined;
  const { from, type, to, since, automatic } = deciding[0];
  const ends = deciding.map(({ until }) => until);
  const until = ends.includes(undefined) ? undefined : ends.sort().at(-1);
  const sources = [...new Map(deciding.map(({ source }) => [source.id, source])).values()];
  return { from, type, to, since, until, automatic, sources };
}

/** Each time up to a day that a relation began or ended. The first has no date if nothing says when it began. */
export function changesOf(
  edges: readonly Edge[],
  lastDay: string,
): Array<{ date: string | undefined; holds: boolean; fact: GraphFact }> {
  const days = new Set(["", ...edges.flatMap(({ since = "", until = "" }) => [since, until])]);
  let before: GraphFact | undefined;
  return [...days].sort().flatMap((day) => {
    if (day > lastDay) return [];
    const [earlier, now] = [before, factOn(edges, day)];
    before = now;
    const fact = earlier && now ? undefined : (now ?? earlier);
    return fact ? { date: day || undefined, holds: now !== undefined, fact } : [];
  });
}
