import { isDigest } from "../../../store/digest.js";
import { ENTITY } from "../../../store/entity.js";
import { nameFinder, nameKey } from "../../../store/entity-names.js";
import { byCodeUnit } from "../../../text/lines.js";
import { type Claim, type GraphNode, MENTIONS, type Source } from "../model.js";
import type { Network } from "../network.js";
import { RENAMED } from "./phrasings.js";
import type { FoundName } from "./read-name.js";
import { findNames, findStatements, type ProseSentence, toProse } from "./read-prose.js";

export interface SaidTurn {
  source: Source;
  text: string;
}

interface Passage {
  source: Source;
  prose: string;
  /** The memory that it is the text of. A turn has none. */
  node?: GraphNode;
}

/** Adds the entities and relations that prose states to a network, and finds mentions when asked for them. */
export class Findings {
  readonly #network: Network;
  readonly #memories = new Map<string, Passage>();
  readonly #turns: Passage[];
  /** For an entity that nobody wrote down, the ways in which it was written. */
  readonly #phrases = new Map<GraphNode, Set<string>>();
  readonly #finders = new Map<GraphNode, (text: string) => boolean>();

  constructor(network: Network, turns: readonly SaidTurn[]) {
    this.#network = network;
    for (const { memory, node } of network.witnesses) {
      // These only repeat other memories, and would keep alive what those once said.
      if (isDigest(memory) || memory.layer === "rollout_summaries") continue;
      const { title, summary, body } = memory;
      // A title is often the summary cut short, which may say something else.
      const parts = [summary.startsWith(title.replace(/…$/, "")) ? "" : title, summary, body];
      this.#memories.set(node.id, { source: node.source, prose: toProse(parts.join("\n")), node });
    }
    this.#turns = turns.map(({ source, text }) => ({ source, prose: toProse(text) })).sort(oldestFirst);
    this.#read([...this.#memories.values(), ...this.#turns].sort(oldestFirst));
  }

  /** The memories that mention an entity, or the entities that a memory mentions. */
  mentionsOf(node: GraphNode): Claim[] {
    const own = this.#memories.get(node.id);
    const pairs: Array<[Passage, GraphNode]> =
      node.type === ENTITY
        ? [...this.#memories.values()].map((passage) => [passage, node])
        : [...this.#network.nodes.values()].flatMap((other) => (own && other.type === ENTITY ? [[own, other]] : []));
    return pairs
      .filter(([{ prose }, entity]) => this.#finderOf(entity)(prose))
      .filter(([{ node: own }, entity]) => !own || !this.#network.named(entity.name).includes(own))
      .map(([passage, { id }]) => toClaim(passage, passage.source.id, MENTIONS, id));
  }

  /** Oldest first. */
  turnsNaming(versions: readonly GraphNode[]): Source[] {
    const finders = versions.filter(({ type }) => type === ENTITY).map((version) => this.#finderOf(version));
    return this.#turns.filter(({ prose }) => finders.some((isIn) => isIn(prose))).map(({ source }) => source);
  }

  #read(passages: readonly Passage[]): void {
    const names = passages.flatMap((passage) => findNames(passage.prose).map((name) => ({ name, passage })));
    const distinct = new Map(names.toReversed().map((found) => [found.name.phrase, found]));
    const known = new Map([...distinct.values()].map(({ name }) => [nameKey(name.name), name]));
    const lookUp = (phrase: string): FoundName | undefined => {
      const node = this.#network.resolve(phrase);
      const name = node ? { name: phrase, category: node.category, phrase } : known.get(nameKey(phrase));
      return name && { ...name, strength: "sure" };
    };
    const statements = passages.flatMap((passage) =>
      findStatements(passage.prose, lookUp).map((statement) => ({ statement, passage })),
    );
    // Renames go first, so that the other statements find one node under both names.
    for (const { statement, passage } of statements) if (statement.type === RENAMED) this.#rename(statement, passage);
    for (const { name, passage } of [...distinct.values()].sort((first, second) =>
      oldestFirst(first.passage, second.passage),
    )) {
      this.#nodeFor(name, passage);
    }
    for (const { statement, passage } of statements) if (statement.type !== RENAMED) this.#relate(statement, passage);
  }

  #relate({ from, type, to, hasEnded }: ProseSentence, passage: Passage): void {
    const [subject, object] = [this.#nodeFor(from, passage), this.#nodeFor(to, passage)];
    if (!subject || !object) return;
    const claim = toClaim(passage, subject.id, type, object.id);
    if (!hasEnded) this.#network.addClaim(claim);
    else if (claim.since) this.#network.addClaim({ ...claim, until: claim.since });
  }

  /** One node takes both names. Two entities that people wrote down stay two. */
  #rename({ from, to }: ProseSentence, passage: Passage): void {
    const [older, newer] = [from, to].map(({ name }) => this.#network.resolve(name, passage.source.date));
    if (older && newer) {
      this.#network.addClaim(toClaim(passage, older.id, RENAMED, newer.id));
      return;
    }
    const node = older ?? this.#nodeFor(to, passage);
    if (node === undefined) return;
    const added = older ? to : from;
    this.#network.addName(node, added.name);
    this.#addPhrase(node, added.phrase);
    const isRetitled = older?.automatic === true;
    node.aliases = [...(node.aliases ?? []), isRetitled ? node.name : added.name];
    if (isRetitled) node.name = to.name;
    const [type, { name }] = older && !isRetitled ? [RENAMED, to] : ["renamed_from", from];
    const { source } = passage;
    const other = { id: `name:${name}`, name, type: "name", status: "active", automatic: true, source };
    this.#network.addClaim({
      ...toClaim(passage, node.id, type, this.#network.addNode(other, []).id),
      until: undefined,
    });
  }

  /** Undefined for a name that several entities have. */
  #nodeFor({ name, category, phrase }: FoundName, { source }: Passage): GraphNode | undefined {
    const known = this.#network.resolve(name, source.date);
    if (!known && this.#network.named(name).length > 0) return undefined;
    const id = `${category ?? ENTITY}:${name}`;
    const node =
      known ?? this.#network.addNode({ id, name, type: ENTITY, status: "active", automatic: true, source }, [name]);
    if (node.automatic) {
      node.category ??= category;
      this.#addPhrase(node, phrase);
    }
    return node;
  }

  #addPhrase(node: GraphNode, phrase: string): void {
    this.#phrases.set(node, (this.#phrases.get(node) ?? new Set<string>()).add(phrase));
  }

  #finderOf(node: GraphNode): (text: string) => boolean {
    const { automatic, name, aliases = [], category } = node;
    const finder =
      this.#finders.get(node) ??
      nameFinder(automatic ? [...(this.#phrases.get(node) ?? [])] : [name, ...aliases], {
        withNoun: automatic,
        // "Will" and "Mark" are words too.
        matchCase: category === "person",
      });
    this.#finders.set(node, finder);
    return finder;
  }
}

function toClaim({ source, node }: Passage, from: string, type: string, to: string): Claim {
  return { from, type, to, since: source.date, until: node?.until, automatic: true, source };
}

function oldestFirst(first: Passage, second: Passage): number {
  return byCodeUnit(first.source.date ?? "", second.source.date ?? "");
}
