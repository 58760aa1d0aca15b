import { listSessions, readTurns } from "../../store/evidence.js";
import { readView } from "../../store/inherited.js";
import { isPrivate, LAYERS, TRACKED_LAYERS } from "../../store/layout.js";
import { statusAmong } from "../../store/memory.js";
import { skippedWarnings } from "../../store/read-memories.js";
import type { Root } from "../../store/root.js";
import type { View } from "../../store/view.js";
import { localDay } from "../../text/dates.js";
import { count } from "../../text/lines.js";
import { asList, type List } from "../../text/list.js";
import { readLayers } from "../search/options.js";
import { Findings, type SaidTurn } from "./found/findings.js";
import { addLinks } from "./links.js";
import { earliest } from "./model.js";
import { Network, unreadDateWarnings } from "./network.js";

export interface WholeGraph {
  network: Network;
  findings: Findings;
}

/** Derives the graph from the files as they are now. */
export async function readGraph(root: View, layer: List | undefined, warnings: string[]): Promise<WholeGraph> {
  const named = asList(layer);
  const layers = readLayers(named.length > 0 ? named : [...TRACKED_LAYERS, "evidence"], LAYERS);
  // A successor may live in a tracked layer that was not asked for.
  const read = [...new Set([...TRACKED_LAYERS, ...layers])].filter((name) => name !== "evidence");
  const { memories, problems } = readView(root, read);
  const [amongAll, amongShared] = [
    statusAmong(memories),
    statusAmong(memories.filter(({ layer }) => !isPrivate(layer))),
  ];
  const chosen = memories.filter((memory) => layers.includes(memory.layer));
  warnings.push(...root.warnings, ...skippedWarnings(problems), ...unreadDateWarnings(chosen));

  const network = new Network(chosen, (memory) => (isPrivate(memory.layer) ? amongAll : amongShared)(memory));
  addLinks(network, root);
  return { network, findings: new Findings(network, layers.includes("evidence") ? readSaid(root, warnings) : []) };
}

function readSaid(root: Root, warnings: string[]): SaidTurn[] {
  const today = localDay();
  return listSessions(root).flatMap(({ session, path, file, mtimeMs }) => {
    const turns = readTurns(file);
    const captured = localDay(new Date(mtimeMs));
    const said = [...turns]
      .filter(({ role }) => role !== "tool")
      .map(({ id, text, timestamp = captured }) => {
        const date = earliest(timestamp.slice(0, 10), today);
        return { text, source: { id: `${session}#${id}`, path, date } };
      });
    if (turns.damaged > 0) warnings.push(`Skipped ${count(turns.damaged, "damaged line")} in ${path}.`);
    return said;
  });
}
