import { posix } from "node:path";
import { readLayers } from "../../search/options.js";
import { citesOf } from "../../store/cite/citation.js";
import { isPrivate, LAYERS, TRACKED_LAYERS } from "../../store/layout.js";
import { isDigest } from "../../store/memory/digest.js";
import { ENTITY, nameFinder } from "../../store/memory/entity.js";
import { statusAmong } from "../../store/memory/memory.js";
import { readView, skippedWarnings } from "../../store/memory/read.js";
import { listSessions, readTurns } from "../../store/private/evidence.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { localDay } from "../../text/dates.js";
import { byCodeUnit, count } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { parseLinks } from "../../text/markdown/links.js";
import { type ProgressListener, withProgress } from "../../text/progress.js";
import {
  type Edge,
  earliest,
  type GraphNode,
  LINKS_TO,
  MENTIONS,
  Network,
  type Source,
  unreadDateWarnings,
} from "./network.js";

/** A memory's or a turn's text, in NFKC. */
interface Passage {
  source: Source;
  text: string;
}

export interface WholeGraph {
  network: Network;
  mentions: Mentions;
}

/** Derives the graph from the files as they are now. */
export async function readGraph(root: View, layer: List | undefined, warnings: string[]): Promise<WholeGraph> {
  const named = asList(layer);
  const layers = readLayers(named.length > 0 ? named : [...TRACKED_LAYERS, "evidence"], LAYERS);
  // A successor may live in a tracked layer that was not asked for.
  const read = [...new Set([...TRACKED_LAYERS, ...layers])].filter((name) => name !== "evidence");
  const { memories, problems } = readView(root, read);
  const amongAll = statusAmong(memories);
  const amongShared = statusAmong(memories.filter(({ layer }) => !isPrivate(layer)));
  const chosen = memories.filter((memory) => layers.includes(memory.layer));
  warnings.push(...root.warnings, ...skippedWarnings(problems), ...unreadDateWarnings(chosen));

  const network = new Network(chosen, (memory) => (isPrivate(memory.layer) ? amongAll : amongShared)(memory));
  addLinks(network, root);
  return { network, mentions: new Mentions(network, layers.includes("evidence") ? readSaid(root, warnings) : []) };
}

function readSaid(root: Root, warnings: string[]): Passage[] {
  const today = localDay();
  return listSessions(root).flatMap(({ session, path, file, mtimeMs }) => {
    const turns = readTurns(file);
    const captured = localDay(new Date(mtimeMs));
    const said = [...turns]
      .filter(({ role }) => role !== "tool")
      .map(({ id, text, timestamp = captured }) => {
        const date = earliest(timestamp.slice(0, 10), today);
        return { text: text.normalize("NFKC"), source: { id: `${session}#${id}`, path, date } };
      });
    if (turns.damaged > 0) warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
    return said;
  });
}

/** Adds the links of every memory's body, and its citations. */
function addLinks(network: Network, listener: ProgressListener): void {
  const fold = (name: string): string => name.normalize("NFC").toLowerCase().replace(/\.md$/, "");
  const byFile = new Map<string, GraphNode>();
  for (const node of [...network.nodes.values()].filter(({ id, source }) => id === source.id).reverse()) {
    for (const name of [node.source.path, posix.basename(node.source.path)]) byFile.set(fold(name), node);
  }
  for (const { memory, node } of withProgress(listener, "Reading links", network.witnesses)) {
    const { since, until, source } = node;
    const link = (type: string, to: GraphNode | undefined): void =>
      to && network.addEdge({ from: node.id, type, to: to.id, since, until, automatic: false, source });
    for (const { kind, target } of parseLinks(memory.body) ?? []) {
      if (kind === "path") link(LINKS_TO, byFile.get(fold(posix.join(posix.dirname(memory.path), target))));
      else link(LINKS_TO, network.resolve(target, since) ?? byFile.get(fold(target)));
    }
    for (const { path } of citesOf(memory)) {
      const file = { id: `file:${path}`, name: path, type: ENTITY, category: "file", status: "active" };
      link("cites", network.resolve(path) ?? network.addNode({ ...file, source }, [path]));
    }
  }
}

/** Finds the names of known entities in memories and turns. Only what a walk reaches is searched. */
class Mentions {
  readonly #network: Network;
  readonly #texts = new Map<GraphNode, string>();
  readonly #turns: Passage[];
  readonly #finders = new Map<GraphNode, (text: string) => boolean>();

  constructor(network: Network, turns: Passage[]) {
    this.#network = network;
    this.#turns = turns.sort((first, second) => byCodeUnit(first.source.date ?? "", second.source.date ?? ""));
    for (const { memory, node } of network.witnesses) {
      // These only repeat other memories, and would keep alive what those once said.
      if (isDigest(memory) || memory.layer === "rollout_summaries") continue;
      this.#texts.set(node, `${memory.title}\n${memory.summary}\n${memory.body}`.normalize("NFKC"));
    }
  }

  /** The memories that mention an entity, or the entities that a memory mentions. */
  of(node: GraphNode): Edge[] {
    const edgeOf = (from: GraphNode, to: GraphNode): Edge[] => {
      const isNamed = to.type === ENTITY && this.#isIn(this.#texts.get(from) ?? "", to);
      if (!isNamed || this.#network.named(to.name).includes(from)) return [];
      const { id, since, until, source } = from;
      return [{ from: id, type: MENTIONS, to: to.id, since, until, automatic: true, source }];
    };
    const others = [...this.#network.nodes.values()];
    return others.flatMap((other) => (node.type === ENTITY ? edgeOf(other, node) : edgeOf(node, other)));
  }

  /** Oldest first. */
  turnsNaming(versions: readonly GraphNode[]): Source[] {
    const entities = versions.filter(({ type }) => type === ENTITY);
    return this.#turns.flatMap(({ text, source }) => (entities.some((one) => this.#isIn(text, one)) ? source : []));
  }

  #isIn(text: string, entity: GraphNode): boolean {
    const { name, aliases = [], category } = entity;
    // "Will" and "Mark" are words too.
    const finder = this.#finders.get(entity) ?? nameFinder([name, ...aliases], { matchCase: category === "person" });
    this.#finders.set(entity, finder);
    return finder(text);
  }
}
