import { posix } from "node:path";
import { citesOf } from "../../store/cite/citation.js";
import { ENTITY } from "../../store/entity.js";
import { parseLinks, scanLinks } from "../../text/markdown/links.js";
import { type ProgressListener, withProgress } from "../../text/progress.js";
import { type GraphNode, LINKS_TO } from "./model.js";
import type { Network } from "./network.js";

/** Adds the links of every memory's body, and its citations. */
export function addLinks(network: Network, listener: ProgressListener): void {
  const fold = (name: string): string => name.normalize("NFC").toLowerCase().replace(/\.md$/, "");
  const byFile = new Map<string, GraphNode>();
  for (const node of [...network.nodes.values()].filter(({ id, source }) => id === source.id).reverse()) {
    for (const name of [node.source.path, posix.basename(node.source.path)]) byFile.set(fold(name), node);
  }
  for (const { memory, node } of withProgress(listener, "Reading links", network.witnesses)) {
    const { since, until, source } = node;
    const link = (type: string, to: GraphNode | undefined): void =>
      to && network.addClaim({ from: node.id, type, to: to.id, since, until, automatic: false, source });
    // The scan is far quicker, and misses no link.
    const links = scanLinks(memory.body)?.length === 0 ? [] : parseLinks(memory.body);
    for (const { kind, target } of links ?? []) {
      if (kind === "path") link(LINKS_TO, byFile.get(fold(posix.join(posix.dirname(memory.path), target))));
      else link(LINKS_TO, network.resolve(target, since) ?? byFile.get(fold(target)));
    }
    for (const { path } of citesOf(memory)) {
      const file = { id: `file:${path}`, name: path, type: ENTITY, category: "file", status: "active" };
      link("cites", network.resolve(path) ?? network.addNode({ ...file, automatic: false, source }, [path]));
    }
  }
}
