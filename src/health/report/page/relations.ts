import { groupBy } from "../../../text/list.js";
import type { PageMemory } from "../data.js";
import { byId, type Child, data, element, linkTo } from "./elements.js";

const MOST_DRAWN = 300;

export const edges = data.memories.flatMap((from) =>
  (from.links ?? []).flatMap((link) => {
    const to = byId.get(link.to);
    return to ? { ...link, from, to } : [];
  }),
);

export function relations(): Child {
  const neighbours = groupBy(
    edges.flatMap(({ from, to }) => [
      { from, to },
      { from: to, to: from },
    ]),
    ({ from }) => from,
  );
  const seen = new Set<PageMemory>();
  const drawings = edges.flatMap(({ from }) => {
    if (seen.has(from) || seen.size > MOST_DRAWN) return [];
    const group = new Set([from]);
    for (const memory of group)
      for (const { to } of group.size < MOST_DRAWN ? (neighbours.get(memory) ?? []) : []) group.add(to);
    for (const memory of group) seen.add(memory);
    return [drawGraph([...group])];
  });
  const caption =
    drawings.length > 0 ? "What supersedes and relates to what." : "No memory supersedes or relates to another yet.";
  const rest = neighbours.size > seen.size && element("p.quiet", {}, "The others are on each memory's own page.");
  return [element("h1", {}, "Relations"), element("p.quiet", {}, caption), drawings, rest];
}

/** One row for each memory, with an arc for each link beside them. The arcs span rows of a grid, so a row may wrap. */
export function drawGraph(memories: readonly PageMemory[]): Child {
  const own = edges.filter(({ from, to }) => memories.includes(from) && memories.includes(to));
  const arcs = own.map(({ from, type, to }) => {
    const [start, end] = [memories.indexOf(from) + 1, memories.indexOf(to) + 1];
    const arc = element(type === "supersedes" ? "span.warn" : "span", {});
    Object.assign(arc.style, {
      gridRow: `${start} / ${end}`,
      width: `${Math.min(40, 8 + 8 * Math.abs(start - end))}px`,
    });
    return arc;
  });
  const rows = memories.map((memory, at) => {
    const said = own
      .filter(({ from }) => from === memory)
      .map(({ type, to, since, until }) => {
        const end = until && (until <= data.day ? `ended ${until}` : `until ${until}`);
        return [`${type.replaceAll("_", " ")} “${to.title}”`, since && `since ${since}`, end]
          .filter(Boolean)
          .join(", ");
      });
    const made = element("div", {}, linkTo(memory), element("p.quiet", {}, said.join("; ") || memory.status));
    made.style.gridRow = `${at + 1}`;
    return made;
  });
  return element("div.graph", {}, arcs, rows);
}
